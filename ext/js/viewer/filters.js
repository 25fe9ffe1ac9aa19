// All that narrows the views, as chips that can be removed; and the field that adds a filter.
import { button, element, fill, make } from "./dom.js";
import { plainText } from "./sql.js";
import { addFilter, go, NO_SECONDS } from "./state.js";
import { clockTime, decimal } from "./words.js";
/** @import { Scope } from "./scope.js" */
/** @import { Span, State } from "./state.js" */

const kind = element("filter-kind", HTMLSelectElement);
const pattern = element("filter-pattern", HTMLInputElement);
const chips = element("chips");

kind.onchange = () => {
  pattern.disabled = kind.value.startsWith("no");
  pattern.placeholder = kind.value.startsWith("tag") ? "key=pattern" : "a pattern";
};
element("filter").onsubmit = (event) => {
  event.preventDefault();
  addFilter(pattern.disabled ? kind.value : `${kind.value}=${pattern.value}`);
  pattern.value = "";
};

/** @param {string} title @param {string} text @param {Partial<State>} without */
function chip(title, text, without) {
  const remove = () => {
    go(without);
    kind.focus({ preventScroll: true });
  };
  return make("li", { title: text }, make("b", {}, title), make("span", {}, text),
    button("×", remove, { ariaLabel: `Remove ${title} ${text}` }));
}

/** @param {string} option @param {string[]} all */
function chipOfFilter(option, all) {
  const [title, ...parts] = option.split("=");
  const key = title.startsWith("tag") && parts.length > 1 ? `${parts.shift()}=` : "";
  return chip(title, key + plainText(parts.join("=")), { filter: all.filter((each) => each !== option) });
}

const inSeconds = (/** @type {Span} */ span) => `${span.map(decimal).join(" to ")} s`;

/** Within one day, the date is given once. @param {Span} span */
function inTimes(span) {
  const [from, to] = span.map(clockTime);
  return `${from} to ${to.replace(from.replace(/ .*/, " "), "")}`;
}

/** @param {Scope} scope */
export function showFilters({ state: { filter, seconds, baseSeconds, zoomSeconds, runs, baseRuns, zoomRuns } }) {
  fill(chips,
    runs && chip("runs", inTimes(runs), { ...NO_SECONDS, runs: null }),
    baseRuns && chip("base runs", inTimes(baseRuns), { baseRuns: null }),
    seconds && chip("time", inSeconds(seconds), { seconds: null }),
    baseSeconds && chip("base time", inSeconds(baseSeconds), { baseSeconds: null }),
    zoomRuns && chip("zoom", inTimes(zoomRuns), { zoomRuns: null }),
    zoomSeconds && chip("zoom", inSeconds(zoomSeconds), { zoomSeconds: null }),
    ...filter.map((option) => chipOfFilter(option, filter)));
}
