// What is chosen. It lives in the address alone, so Back, a bookmark and a saved page all bring a view back.

/** A span goes from the first number up to, but without, the second. @typedef {[number, number]} Span */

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
 * @property {Span | null} seconds This and the next two are parts of the timeline.
 * @property {Span | null} baseSeconds
 * @property {Span | null} zoomSeconds
 * @property {Span | null} runs This and the next two are parts of the history, in Unix milliseconds.
 * @property {Span | null} baseRuns
 * @property {Span | null} zoomRuns
 */

const LATEST_TIME = 253402300800000; // From the year 10000 on, a store cannot spell a time.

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

/** Changes the state. With `replaces`, Back passes over the present state. @param {Partial<State>} changes */
export function go(changes, { replaces = false } = {}) {
  const hash = hashWith(changes);
  if (hash !== hashWith({})) history[replaces ? "replaceState" : "pushState"](null, "", hash);
  listener?.();
}

/** @param {string} option */
export function addFilter(option) {
  go({ filter: [...new Set([...parse().filter, option])] });
}

/** Chooses a function. Until the user has chosen a tab, that brings its calls up. @param {string} name */
export function inspect(name) {
  go({ function: name, tab: parse().tab ?? "calls" });
}

/** @param {() => void} onChange */
export function watch(onChange) {
  listener = onChange;
  addEventListener("hashchange", onChange);
}

/** @satisfies {Partial<State>} */
export const NO_BASE = { base: [], baseSeconds: null, baseRuns: null };

/** Seconds count from the first chosen run, so they mean nothing among other runs. */
export const NO_SECONDS = { seconds: null, baseSeconds: null, zoomSeconds: null };

/** No time means anything in another profile. */
export const NO_TIMES = { ...NO_SECONDS, runs: null, zoomRuns: null };
