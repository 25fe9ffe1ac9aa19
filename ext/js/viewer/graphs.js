// The flame graph of the whole, and those of the chosen function's callers and callees.
import { button, download, fill } from "./dom.js";
import { Flame } from "./flame.js";
import { quote } from "./sql.js";
import { go } from "./state.js";
import { View } from "./view.js";
import { count } from "./words.js";
import { stopAll } from "./work.js";
/** @import { Scope } from "./scope.js" */
/** @import { Side } from "./side.js" */

class Graph {
  /** @param {string} id @param {string} label */
  constructor(id, label) {
    this.view = new View(id);
    this.flame = new Flame({ label, onChoose: (name) => go({ function: name }), onEscape: stopAll });
    const save = () => download(`${id}.svg`, this.flame.svg);
    this.view.showSql.before(button("Save SVG", save, { className: "quiet when-fresh" }));
    fill(this.view.body, this.flame.element);
  }

  /** @param {Scope} scope @param {(side: Side) => string} sourceOf @param {string[]} options */
  show(scope, sourceOf, ...options) {
    const { profile, base, type, state } = scope;
    // Without a type, folded text with two counts is its own base.
    const typeArgument = quote(base || state.type !== null ? type : null);
    const asManyRuns = (/** @type {Side} */ side) => (side.count === profile.count ? sourceOf(side)
      : `(SELECT pprof_merge(${sourceOf(side)}, ${profile.count}.0 / ${side.count}))`);
    const parts = [sourceOf(profile), typeArgument, base ? asManyRuns(base) : "NULL", ...options.map(quote)];
    const sql = `SELECT pprof_flamegraph(\n  ${parts.join(",\n  ")}) AS svg`;
    this.view.explain(
      profile.count > 1 && `Sums over ${count(profile.count, "run")}.`,
      base && base.count !== profile.count && `The base is scaled to ${count(profile.count, "run")}.`);
    this.view.show(scope, sql, ([{ svg }]) => this.flame.show(svg));
  }
}

const whole = new Graph("flamegraph", "Flame graph");
const callers = new Graph("callers", "Callers");
const callees = new Graph("callees", "Callees");

/** @param {Scope} scope @param {string} tab */
export function showGraphs(scope, tab) {
  const name = scope.state.function;
  whole.flame.mark(name);
  if (tab === "flamegraph") whole.show(scope, (side) => side.profile);
  else whole.view.hide();

  if (tab !== "calls" || name === null) return [callers, callees].forEach(({ view }) => view.hide());
  const from = (/** @type {string} */ option) => (/** @type {Side} */ side) => (
    `pprof_filter(${side.profile}, ${quote(`${option}=${name}`)}, 'sum')`);
  callers.show(scope, from("callers"), "reversed");
  callees.show(scope, from("callees"));
}
