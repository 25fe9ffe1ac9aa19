// What the parts of the page share: its elements, the engine, and the one job that may be running.
import { Engine } from "./engine.js";

export const engine = new Engine();

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id @param {new () => T} [type] @returns {T}
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) throw new TypeError(`the page has no such #${id}`);
  return /** @type {T} */ (found);
}

export const choices = {
  profile: element("profile", HTMLSelectElement),
  sample_type: element("sample_type", HTMLSelectElement),
  base: element("base", HTMLSelectElement),
};

/** The choices, as parameters. */
export function chosen() {
  return Object.fromEntries(Object.entries(choices).map(([name, { value }]) => [name, value || null]));
}

let running = Promise.resolve();
/** @type {HTMLElement | undefined} */
let runningFor;

/** @param {string} status */
function showStatus(status) {
  element("status").textContent = status;
  element("stop").hidden = !status;
  document.body.classList.toggle("busy", Boolean(status));
}

/**
 * Runs `job` after those before it, and puts its failure in `alert`. It replaces a running one of the same alert.
 * @param {string} status @param {HTMLElement} alert @param {() => Promise<void>} job
 */
export function work(status, alert, job) {
  if (runningFor === alert) engine.stop();
  running = running.then(async () => {
    runningFor = alert;
    alert.textContent = "";
    showStatus(status);
    await job().catch((error) => { alert.textContent = error.message; });
    showStatus("");
    runningFor = undefined;
  });
}

export function stop() {
  if (runningFor) engine.stop();
}
