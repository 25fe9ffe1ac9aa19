// How much each side holds, and the warnings of its files.
import { fill, make } from "./dom.js";
import { quote } from "./sql.js";
import { View } from "./view.js";
import { count, percent } from "./words.js";
/** @import { Scope } from "./scope.js" */
/** @import { Side } from "./side.js" */
/** @import { Row } from "./work.js" */

const view = new View("summary");

/** @param {Side} side @param {string} type */
const totalsOf = (side, type) => `SELECT pprof_humanize(kept.total, kept.unit) AS kept,
       pprof_humanize(whole.total, whole.unit) AS whole, 100.0 * kept.total / whole.total AS pct, whole.type,
       (SELECT json_group_array(value) FROM pprof_meta(whole.profile) WHERE key = 'warning') AS warnings
FROM pprof_sample_types(${side.source}) AS whole
JOIN pprof_sample_types(${side.profile}) AS kept USING (position)
WHERE position = (SELECT coalesce(min(position), ${type}) FROM pprof_sample_types(whole.profile)
                  WHERE type = ${type})`;

/** @param {Side} side @param {Row | undefined} totals */
function describe(side, totals) {
  if (!totals) return "no samples";
  const { kept, whole, pct, type } = totals;
  const hasUnit = /\D$/.test(whole);
  const all = `${whole} ${hasUnit ? "of " : ""}${type || "samples"}`;
  const part = side.options.length > 0 ? `${kept} (${percent(pct ?? 0)}) out of ` : "";
  const of = side.count < side.choice.count ? ` of ${side.choice.count.toLocaleString("en")}` : "";
  return `${part}${all}${side.choice.count > 1 ? ` in ${count(side.count, "run")}${of}` : ""}`;
}

/** @param {Scope} scope */
export function showSummary(scope) {
  const { profile, base, type, isWithItself } = scope;
  const sql = [profile, base].flatMap((side) => (side ? totalsOf(side, quote(type)) : [])).join("\nUNION ALL\n");
  view.show(scope, sql, (rows) => {
    const warnings = [...new Set(rows.flatMap((row) => JSON.parse(row.warnings)))];
    const isBackwards = base && !isWithItself && base.times[0] > Number(profile.times.at(-1));
    fill(view.body,
      make("p", {}, make("b", {}, describe(profile, rows[0])),
        base && `, against a base of ${describe(base, rows[1])}`, ".",
        isBackwards && " The base is the later of the two; Swap turns them round."),
      warnings.length > 0 && make("details", { open: warnings.length === 1, className: "warnings" },
        make("summary", {}, count(warnings.length, "warning")), ...warnings.map((text) => make("p", {}, text))));
  });
}
