// The table of all functions: their costs or, with a base, how those have changed.
import { arrowKeys, button, element, fill, make } from "./dom.js";
import { quote } from "./sql.js";
import { go, inspect, parse } from "./state.js";
import { View } from "./view.js";
import { count, percent, signed } from "./words.js";
import { rowsOf, Slot } from "./work.js";
/** @import { Scope } from "./scope.js" */
/** @import { Side } from "./side.js" */
/** @import { Row } from "./work.js" */

const PAGE = 100; // Further rows come as the table is scrolled.

// This is what comes before the last two parts of a name, such as "java.util." of "java.util.HashMap.resize".
const QUALIFIER = /^[\w./:~-]{1,200}[./:](?=[\w$~-]+(\.|::)[^.:])/;

const view = new View("hot");
const search = element("search", HTMLInputElement);
const scroller = element("hot-scroller");
const head = element("hot-head");
const rowList = element("hot-rows");
const more = element("hot-more");
const loader = new Slot(more);

/** The columns of each table, and their titles. A share follows its value. */
const COSTS = { flat: "Flat", flat_pct: "%", cum: "Cum", cum_pct: "%", name: "Function" };
const CHANGES = { flat: "Δ flat", flat_pct: "pts", cum: "Δ cum", cum_pct: "pts", name: "Function" };

/** SQL for a table with the columns above, and `unit`. @param {Scope} scope */
function tableOf({ profile, base, type }) {
  if (!base) return `SELECT * FROM pprof_top(${profile.profile}, ${quote(type)})`;
  const change = (/** @type {string} */ of) => (
    `${profile.mean(of)} - ${base.mean(`base_${of}`)} AS ${of}, ${of}_pct - base_${of}_pct AS ${of}_pct`);
  return `SELECT ${change("flat")},
         ${change("cum")}, name, unit
  FROM pprof_diff(${base.profile},
                  ${profile.profile}, ${quote(type)})`;
}

/** Times of different lengths can only be compared by their shares. @param {Scope} scope */
function isUneven({ profile, base }) {
  const length = (/** @type {Side} */ { seconds }) => (seconds ? seconds[1] - seconds[0] : 0).toPrecision(6);
  return base !== null && length(base) !== length(profile);
}

/** Until the user chooses an order, the largest come first, whatever their sign. @param {Scope} scope */
function orderOf(scope) {
  const { sort } = scope.state;
  const column = sort?.replace(/^-/, "") ?? "";
  if (Object.hasOwn(COSTS, column)) return { column, isReversed: sort !== column, isByChoice: true };
  return { column: isUneven(scope) ? "flat_pct" : "flat", isReversed: false, isByChoice: false };
}

/** Numbers start from the largest, and names from A. @param {string} column @param {boolean} isReversed */
const isDescending = (column, isReversed) => (column === "name" ? isReversed : !isReversed);

/** @param {Scope} scope @param {number} offset */
function pageOf(scope, offset) {
  const { column, isReversed, isByChoice } = orderOf(scope);
  let order = ""; // That of pprof_top is the right one.
  if (isByChoice) order = ` ORDER BY ${column}${isDescending(column, isReversed) ? " DESC" : ""}, name`;
  else if (scope.base) order = ` ORDER BY abs(${column}) DESC, abs(cum) DESC, name`;
  const text = scope.state.search?.trim();
  const where = text ? ` WHERE instr(lower(name), lower(${quote(text)}))` : "";
  return `WITH functions AS (
  ${tableOf(scope)}
)
SELECT pprof_humanize(flat, unit) AS flat, flat_pct, pprof_humanize(cum, unit) AS cum, cum_pct, name
FROM (SELECT * FROM functions${where}${order} LIMIT ${PAGE}${offset > 0 ? ` OFFSET ${offset}` : ""})`;
}

/** @param {Scope} scope */
function headOf(scope) {
  const { column: sorted, isReversed, isByChoice } = orderOf(scope);
  const direction = isDescending(sorted, isReversed) ? "descending" : "ascending";
  return Object.entries(scope.base ? CHANGES : COSTS).map(([column, title]) => {
    const isSorted = column === sorted;
    const reverses = isSorted && !isReversed && (isByChoice || !scope.base);
    const sortBy = button(title, () => go({ sort: reverses ? `-${column}` : column }), { name: column });
    return make("th", { ariaSort: isSorted ? direction : null, className: column === "name" ? "" : "number" }, sortBy);
  });
}

/** Where a name is too long, its folders or packages give way first. @param {string} name */
function buttonOf(name) {
  const prefix = QUALIFIER.exec(name)?.[0] ?? "";
  const rest = name.slice(prefix.length);
  return make("button", { type: "button", name, title: name, tabIndex: -1 },
    prefix && make("span", { style: `--rest: ${rest.length}ch` }, prefix), rest);
}

/** @param {Row} row @param {boolean} isChange */
function rowOf({ flat, flat_pct, cum, cum_pct, name }, isChange) {
  const texts = isChange ? [flat, flat_pct.toFixed(1), cum, cum_pct.toFixed(1)].map(signed)
    : [flat, percent(flat_pct), cum, percent(cum_pct)];
  const trend = (/** @type {string} */ text) => (isChange && { "+": " grew", "-": " shrank" }[text[0]]) || "";
  return make("tr", { onclick: () => inspect(name), style: `--share: ${Math.min(100, Math.abs(cum_pct))}%` },
    ...texts.map((text) => make("td", { className: `number${trend(text)}` }, text)),
    make("td", { className: "name" }, buttonOf(name)));
}

/** Marks the chosen function's row, and brings it into sight without moving the page. */
function markChosen() {
  const { function: chosen } = parse();
  const buttons = [...rowList.querySelectorAll("button")];
  const found = buttons.find(({ name }) => name === chosen);
  const wasMarked = found?.closest("tr")?.ariaCurrent === "true";
  for (const each of buttons) {
    each.tabIndex = each === (found ?? buttons[0]) ? 0 : -1;
    /** @type {HTMLElement} */ (each.closest("tr")).ariaCurrent = each === found ? "true" : null;
  }
  if (!found || wasMarked) return;
  const below = found.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
  if (below < head.offsetHeight || below > scroller.clientHeight - found.offsetHeight) {
    scroller.scrollTop += below - scroller.clientHeight / 2;
  }
}

/** @param {Scope} scope @param {Row[]} rows */
function append(scope, rows) {
  rowList.append(...rows.map((row) => rowOf(row, Boolean(scope.base))));
  const next = pageOf(scope, rowList.childElementCount);
  const load = () => {
    if (!loader.isBusy) loader.run(async (signal) => append(scope, await rowsOf(next, scope.values, signal)));
  };
  const none = scope.state.search ? "No function has that in its name." : "No samples are left.";
  const hasMore = rows.length === PAGE;
  fill(more, hasMore && button("More", load, { className: "quiet" }), !rowList.firstChild && none, loader.alert);
  scroller.onscroll = () => {
    const isNearEnd = scroller.scrollTop + 2 * scroller.clientHeight > scroller.scrollHeight;
    if (isNearEnd && hasMore && !view.slot.isBusy) load();
  };
}

/** What the figures are, where that is not plain. @param {Scope} scope */
function noteOf(scope) {
  const { profile, base } = scope;
  const ofRuns = Math.max(profile.count, base?.count ?? 0) > 1;
  return [
    base && `Δ is the change from the base${ofRuns ? " in a mean run" : ""}, and pts that of its share, in points.`,
    isUneven(scope) && "The two times differ in length, so go by the shares.",
    !base && ofRuns && `Values are sums over ${count(profile.count, "run")}.`,
    profile.options.length > 0 && "Shares are of what the chips leave.",
  ].filter(Boolean).join(" ");
}

arrowKeys(rowList, "button");
search.oninput = () => go({ search: search.value || null }, { replaces: parse().search !== null });

/** @param {Scope} scope */
export function showHot(scope) {
  const { base, state } = scope;
  if (search.value !== (state.search ?? "")) search.value = state.search ?? "";
  fill(element("hot-title"), base ? "What grew and shrank" : "Hot functions");
  fill(element("hot-note"), noteOf(scope));
  fill(head, ...headOf(scope));
  view.show(scope, pageOf(scope, 0), (rows) => {
    loader.clear();
    fill(rowList);
    scroller.scrollTop = 0;
    append(scope, rows);
    markChosen();
  });
  markChosen();
}
