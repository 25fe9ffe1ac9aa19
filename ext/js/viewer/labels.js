// Each label's values with their shares. A click on one filters by it.
import { arrowKeys, button, fill, make } from "./dom.js";
import { labelFilter, optionList, quote } from "./sql.js";
import { addFilter } from "./state.js";
import { View } from "./view.js";
import { count, percent } from "./words.js";
/** @import { Scope } from "./scope.js" */
/** @import { Row } from "./work.js" */

const MOST_VALUES_OF_A_KEY = 200;

const view = new View("labels");

/** @param {Row} row @param {number} place */
function rowOf({ key, label, shown, total, pct }, place) {
  const text = label === null ? "(none)" : shown || '""';
  const tabIndex = place === 0 ? 0 : -1;
  const keep = button(text, () => addFilter(labelFilter(key, label)),
    { name: `${key}=${label}`, title: text, tabIndex });
  const drop = button("Leave out", () => addFilter(labelFilter(key, label, false)),
    { className: "quiet", ariaLabel: `Leave out ${text}`, tabIndex });
  return make("tr", { style: `--share: ${Math.min(100, Math.abs(pct))}%` },
    ...[total, percent(pct ?? 0)].map((cell) => make("td", { className: "number" }, cell)),
    make("td", { className: "name" }, keep), make("td", {}, drop));
}

/** @param {string} key @param {Row[]} rows */
function tableOf(key, rows) {
  const body = make("tbody", {}, ...rows.map(rowOf));
  arrowKeys(body, ".name button");
  arrowKeys(body, "button.quiet");
  const others = rows[0].all_values - rows.length;
  return make("div", {}, make("h3", {}, key), make("div", { className: "rows" }, make("table", {}, body)),
    others > 0 && make("p", {}, `And ${count(others, "smaller value")}.`));
}

/** @param {Scope} scope @param {string} tab */
export function showLabels(scope, tab) {
  if (tab !== "labels") return view.hide();
  view.explain("Click a value to keep only its samples.", scope.base && "The base is not counted here.");
  const { readable, options } = scope.profile;
  const sql = `SELECT key, label, pprof_humanize(total, unit) AS total, pct, all_values,
       CASE WHEN typeof(label) = 'integer' AND num_unit NOT NULL THEN pprof_humanize(label, num_unit)
            ELSE CAST(label AS TEXT) END AS shown
FROM (
  SELECT *, count(*) OVER (PARTITION BY key) AS all_values,
         row_number() OVER (PARTITION BY key ORDER BY abs(total) DESC, label) AS place
  FROM pprof_tags(${readable}, ${quote(scope.type)}, ${optionList(options)})
  WHERE total <> 0
)
WHERE place <= ${MOST_VALUES_OF_A_KEY} AND (label NOT NULL OR all_values > 1) ORDER BY key, place`;
  view.show(scope, sql, (rows) => {
    const tables = [...Map.groupBy(rows, ({ key }) => key)].map(([key, values]) => tableOf(key, values));
    fill(view.body, rows.length === 0 && make("p", {}, "These samples have no labels."), ...tables);
  });
}
