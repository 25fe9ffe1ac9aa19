// What is chosen. It lives in the address alone, so Back, a bookmark and a saved page all bring a view back.

/** From the first number up to, but without, the second. @typedef {[number, number]} Span */

/**
 * @typedef {object} State
 * @property {string[]} profile The key of a choice, or the names of several files.
 * @property {string[]} base
 * @property {string[]} filter Options of pprof_filter.
 * @property {string | null} type
 * @property {string | null} function
 * @property {string | null} tab
 * @property {string | null} sort A column of the hot functions, after "-" for the reverse order.
 * @property {string | null} search
 * @property {string | null} sql The query that a page was saved with.
 * @property {Span | null} seconds Of the timeline, as are the next two.
 * @property {Span | null} baseSeconds
 * @property {Span | null} zoomSeconds
 * @property {Span | null} runs Unix milliseconds in the history, as are the next two.
 * @property {Span | null} baseRuns
 * @property {Span | null} zoomRuns
 */

const LATEST_TIME = 253402300800000; // The year 10000, past which a time has no spelling.

/** @type {(() => void) | undefined} */
let listener;

/** @returns {State} */
export function parse(hash = location.hash) {
  const given = new URLSearchParams(hash.replace(/^#/, ""));
  /** @param {string} name @returns {Span | null} */
  const span = (name) => {
    const [from, to] = (given.get(name) ?? "").split(",").map(Number);
    return from < to && Math.max(-from, to) < LATEST_TIME ? [from, to] : null;
  };
  return {
    profile: given.getAll("profile"), base: given.getAll("base"), filter: given.getAll("filter"),
    type: given.get("type"), function: given.get("function"), tab: given.get("tab"),
    sort: given.get("sort"), search: given.get("search"), sql: given.get("sql"),
    seconds: span("seconds"), baseSeconds: span("baseSeconds"), zoomSeconds: span("zoomSeconds"),
    runs: span("runs"), baseRuns: span("baseRuns"), zoomRuns: span("zoomRuns"),
  };
}

/** The fragment of the address, after these changes. @param {Partial<State>} changes */
export function hashWith(changes) {
  const { profile, base, filter, ...single } = { ...parse(), ...changes };
  const lists = Object.entries({ profile, base, filter }).flatMap(([name, list]) => list.map((item) => [name, item]));
  const others = Object.entries(single).flatMap(([name, value]) => (value === null ? [] : [[name, String(value)]]));
  return `#${new URLSearchParams([...lists, ...others])}`;
}

/** Changes the state. A step that `replaces` the last is none for Back. @param {Partial<State>} changes */
export function go(changes, { replaces = false } = {}) {
  const hash = hashWith(changes);
  if (hash !== hashWith({})) history[replaces ? "replaceState" : "pushState"](null, "", hash);
  listener?.();
}

/** @param {string} option */
export function addFilter(option) {
  go({ filter: [...new Set([...parse().filter, option])] });
}

/** @param {() => void} onChange */
export function watch(onChange) {
  listener = onChange;
  addEventListener("hashchange", onChange);
}

/** @satisfies {Partial<State>} */
export const NO_BASE = { base: [], baseSeconds: null, baseRuns: null };

/** Times mean nothing in another profile. */
export const NO_TIMES = { seconds: null, zoomSeconds: null, runs: null, zoomRuns: null };
