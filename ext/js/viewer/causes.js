// The verdict on two sets of runs: the fewest functions that account for their difference.
import { arrowKeys, button, fill, make } from "./dom.js";
import { quote } from "./sql.js";
import { inspect } from "./state.js";
import { View } from "./view.js";
import { percent, signed } from "./words.js";
/** @import { Scope } from "./scope.js" */
/** @import { Row } from "./work.js" */

const view = new View("causes");
arrowKeys(view.body, "button");

/** The columns of pprof_causes and pprof_changes that `describeCause` needs. */
export const CAUSE = `pprof_demangle(name) AS name, verdict, base_pct, pct,
       pprof_humanize(base_mean, unit) AS base_mean, pprof_humanize(mean, unit) AS mean`;

/** @param {Row} cause */
export function describeCause({ verdict, base_mean, mean, base_pct, pct }) {
  return [
    " ", make("b", { className: verdict }, verdict === "passed" ? "changed for a while" : verdict),
    ` from ${base_mean} (${percent(base_pct)}) to ${mean} (${percent(pct)}) a run`,
  ];
}

/** @param {Scope} scope */
export function showCauses(scope) {
  const { base, profile, type } = scope;
  if (!base || Math.min(base.count, profile.count) < 2 || base.seconds || profile.seconds) return view.hide();
  const sql = `SELECT ${CAUSE}, impact_pct
FROM pprof_causes(
  ${base.source},
  ${profile.source},
  ${quote(type)}, ${profile.optionsOfRuns()})`;
  view.show(scope, sql, (rows) => {
    const items = rows.map((row) => make("li", {},
      button(row.name, () => inspect(row.name), { className: "link" }),
      ...describeCause(row), row.impact_pct !== null && `: ${signed(percent(row.impact_pct))} on the total`));
    fill(view.body, items.length > 0 ? make("ol", {}, ...items)
      : make("p", {}, "No function's share changed by more than the noise of these runs."));
  });
}
