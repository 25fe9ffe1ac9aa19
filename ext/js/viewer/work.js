// The engine, and the work that it has in hand: showing that there is some, stopping it, and telling how it failed.
import { button, element, fill, make } from "./dom.js";
/** @import { Engine, Values } from "./engine.js" */

/** A row by its columns' names. The query says what types they have. @typedef {Record<string, any>} Row */

/** @type {Engine} */
export let engine;

/** @param {Engine} given */
export function useEngine(given) {
  engine = given;
}

/** @param {string} sql @param {Values} values @param {AbortSignal} signal @returns {Promise<Row[]>} */
export async function rowsOf(sql, values, signal) {
  const { columns, rows } = await engine.query(sql, values, { signal });
  signal.throwIfAborted();
  return rows.map((row) => Object.fromEntries(columns.map((name, i) => [name, row[i]])));
}

/** @type {Set<Slot>} */
const busy = new Set();

function showBusy() {
  document.body.classList.toggle("busy", busy.size > 0);
  element("working").hidden = busy.size === 0;
}

export function stopAll() {
  const slots = [...busy];
  const again = () => slots.forEach((slot) => slot.resume());
  for (const slot of slots) slot.stop(again);
}

/** A part of the page that does one job at a time. Its CSS class `stale` hides what an earlier job has left. */
export class Slot {
  alert = make("p", { role: "alert" });
  /** @type {AbortController | undefined} */
  #control;
  /** @type {((signal: AbortSignal) => Promise<void>) | undefined} */
  #stopped;
  /** @type {((signal: AbortSignal) => Promise<void>) | undefined} */
  #job;

  /** @param {HTMLElement} part */
  constructor(part) {
    this.part = part;
  }

  get isBusy() {
    return busy.has(this);
  }

  /** Runs `job` in place of any that is under way. @param {(signal: AbortSignal) => Promise<void>} job */
  async run(job) {
    this.clear();
    const { signal } = this.#control = new AbortController();
    this.#job = job;
    this.#setBusy(true);
    try {
      await job(signal);
      if (!signal.aborted) this.part.classList.remove("stale");
    } catch (error) {
      if (!signal.aborted) fill(this.alert, error instanceof Error ? error.message : String(error));
    }
    if (!signal.aborted) this.#setBusy(false);
  }

  /** Ends any job, and takes back what the last one showed. */
  clear() {
    this.#control?.abort();
    this.#stopped = undefined;
    this.#setBusy(false);
    this.part.classList.add("stale");
    fill(this.alert);
  }

  /** @param {() => void} again */
  stop(again) {
    this.clear();
    this.#stopped = this.#job;
    fill(this.alert, "Stopped. ", button("Try again", again));
  }

  resume() {
    if (this.#stopped) this.run(this.#stopped);
  }

  /** @param {boolean} isBusy */
  #setBusy(isBusy) {
    busy[isBusy ? "add" : "delete"](this);
    this.part.ariaBusy = String(isBusy);
    showBusy();
  }
}
