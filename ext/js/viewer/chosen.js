// The chosen function: its name, its cost, and the filters that can be made of it.
import { button, element, fill, make } from "./dom.js";
import { exactly, quote } from "./sql.js";
import { addFilter, go } from "./state.js";
import { View } from "./view.js";
import { percent } from "./words.js";
/** @import { Scope } from "./scope.js" */
/** @import { Side } from "./side.js" */
/** @import { Row } from "./work.js" */

const view = new View("chosen");

const FILTERS = [
  ["Focus", "focus", "Keep only the samples that have it"],
  ["Ignore", "ignore", "Leave out the samples that have it"],
  ["Hide", "hide", "Charge its cost to its callers"],
];

/** @param {Row | undefined} row */
function costOf(row) {
  return row ? `flat ${row.flat} (${percent(row.flat_pct)}), cum ${row.cum} (${percent(row.cum_pct)})` : "no samples";
}

/** @param {Scope} scope */
export function showChosen(scope) {
  const { profile, base, type, state: { function: name } } = scope;
  element("nothing-chosen").hidden = name !== null;
  if (name === null) return view.hide();
  fill(element("chosen-name"), name);
  fill(element("chosen-actions"),
    ...FILTERS.map(([text, option, title]) => (
      button(text, () => addFilter(`${option}=${exactly(name)}`), { title, name: option }))),
    button("×", () => go({ function: null }), { ariaLabel: "Choose no function" }));

  const isMean = Boolean(base) && Math.max(profile.count, base?.count ?? 0) > 1;
  const costIn = (/** @type {string} */ title, /** @type {Side} */ side) => `SELECT '${title}' AS side,
       pprof_humanize(${isMean ? side.mean("flat") : "flat"}, unit) AS flat, flat_pct,
       pprof_humanize(${isMean ? side.mean("cum") : "cum"}, unit) AS cum, cum_pct
FROM pprof_top(${side.profile}, ${quote(type)})
WHERE name = ${quote(name)}`;
  view.show(scope, costIn("profile", profile) + (base ? `\nUNION ALL\n${costIn("base", base)}` : ""), (rows) => {
    const costOn = (/** @type {string} */ title) => costOf(rows.find(({ side }) => side === title));
    fill(view.body, make("p", {}, costOn("profile"), isMean && " a run", base && `; in the base, ${costOn("base")}`));
  });
}
