// All that narrows the views, as chips that can be removed; and the field that adds a filter.
import { button, element, fill, make } from "./dom.js";
import { plainText } from "./sql.js";
import { addFilter, go } from "./state.js";
import { clockTime, decimal } from "./words.js";
/** @import { Scope } from "./scope.js" */
/** @import { Span, State } from "./state.js" */

const kind = element("filter-kind", HTMLSelectElement);
const pattern = element("filter-pattern", HTMLInputElement);
const chips = element("chips");

kind.onchange = () => { pattern.disabled = kind.value.startsWith("no"); };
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
  const [, title, key = "", rest] = /^(tag\w+)=([^=]*=)([^]*)/.exec(option) ?? /^([^=]*)()=?([^]*)/.exec(option) ?? [];
  return chip(title, key + plainText(rest), { filter: all.filter((each) => each !== option) });
}

const inSeconds = (/** @type {Span} */ span) => `${span.map(decimal).join(" to ")} s`;

/** Within one day, the date is given once. @param {Span} span */
function inTimes(span) {
  const [from, to] = span.map(clockTime);
  return `${from} to ${to.replace(from.replace(/ .*/, " "), "")}`;
}

/** @param {Scope} scope */
export function showFilters({ state: { filter, seconds, baseSeconds, runs, baseRuns } }) {
  fill(chips,
    runs && chip("runs", inTimes(runs), { runs: null }),
    baseRuns && chip("base runs", inTimes(baseRuns), { baseRuns: null }),
    seconds && chip("time", inSeconds(seconds), { seconds: null }),
    baseSeconds && chip("base time", inSeconds(baseSeconds), { baseSeconds: null }),
    ...filter.map((option) => chipOfFilter(option, filter)));
}
