// The cost of each run in a series, and of the chosen function; and the changes, each of which opens a comparison.
import { CAUSE, describeCause } from "./causes.js";
import { Chart, largest } from "./chart.js";
import { arrowKeys, button, fill, make } from "./dom.js";
import { MOST_RUNS } from "./scope.js";
import { placeAt } from "./side.js";
import { quote } from "./sql.js";
import { go, NO_BASE, NO_SECONDS } from "./state.js";
import { View } from "./view.js";
import { clockTime } from "./words.js";
/** @import { Scope } from "./scope.js" */
/** @import { Side } from "./side.js" */
/** @import { Row } from "./work.js" */

const FEWEST_RUNS = 3;
const FEWEST_FOR_CHANGES = 10; // As pprof_changes demands.
const FEWEST_A_SIDE = 5; // Fewer runs show few causes, so a side reaches past a neighbouring change for these.

const history = new View("history");
const changes = new View("changes");
const chart = new Chart(history, "History");
arrowKeys(changes.body, "button");

/** The time of the run at that place, or just after the last. @param {Side} side @param {number} place */
const timeAt = ({ times, span, choice }, place) => times[place] ?? span?.[1] ?? Number(choice.times.at(-1)) + 1;

/** @param {Scope} scope */
function costsQuery({ history: side, type, state: { function: name } }) {
  const runs = (/** @type {string[]} */ ...more) => (
    `pprof_runs(${side.source}, ${quote(type)}, ${side.optionsOfRuns(...more)})`);
  const total = "whole.total * 1.0 AS value, pprof_humanize(whole.total, whole.unit) AS total";
  if (name === null) return `SELECT ${total}\nFROM ${runs()} AS whole ORDER BY run`;
  return `SELECT ${total},
       part.total * 1.0 AS part_value, pprof_humanize(part.total, part.unit) AS part
FROM ${runs()} AS whole
JOIN ${runs(`callees=${name}`)} AS part USING (run) ORDER BY run`;
}

/** @param {Scope} scope @param {Row[]} runs */
function drawCosts({ history: side, type, state: { function: name } }, runs) {
  const describe = (/** @type {number} */ place) => `${clockTime(side.times[place])} UTC: ${runs[place].total}`
    + (name === null ? "" : `, of which ${runs[place].part} in ${name}`);
  const values = runs.map((row) => row.value);
  const parts = runs.map((row) => row.part_value ?? 0);
  const own = name === null ? [] : [{ title: name, values: parts, parts, top: largest(parts), describe }];
  chart.draw({
    slots: runs.length, spell: clockTime, highlighted: name,
    timeAt: (place) => timeAt(side, place),
    slotAt: (time) => placeAt(side.times, time),
    lanes: [{ title: `Total ${type}`, values, parts, top: largest(values), describe }, ...own],
    onChoose: (span, isBase) => go({ ...NO_SECONDS, ...isBase ? { ...NO_BASE, baseRuns: span } : { runs: span } }),
  });
}

/**
 * Compares the runs after a change with those before, as far as the next changes, and about MOST_RUNS a side at most.
 * In a thinned history, runs that were passed over at the change may belong to either side, so neither has them.
 * @param {Side} side @param {Row} change @param {Row[]} all
 */
function compareAround({ times, stride }, { place, runs, name }, all) {
  const reach = Math.max(FEWEST_A_SIDE, Math.floor(MOST_RUNS / stride));
  const edges = [place - reach, place + reach, ...all.flatMap((change) => [change.place, change.place + change.runs])];
  const from = Math.max(0, ...edges.filter((edge) => edge <= place - FEWEST_A_SIDE));
  const to = Math.min(place + runs, ...edges.filter((edge) => edge >= place + FEWEST_A_SIDE));
  go({
    ...NO_BASE, ...NO_SECONDS, function: name,
    baseRuns: [times[from], times[place - 1] + 1], runs: [times[place], times[to - 1] + 1],
  });
}

/** @param {Side} side @param {Row[]} rows */
function drawChanges(side, rows) {
  const timeOf = (/** @type {Row} */ { place }) => clockTime(side.times[place]);
  const firsts = rows.filter(({ place }, i) => place !== rows[i - 1]?.place);
  fill(chart.marks, ...firsts.map((row) => make("button", {
    type: "button", className: row.verdict, tabIndex: -1, style: `left: ${100 * row.place / side.count}%`,
    title: `${timeOf(row)}: ${row.name} ${row.verdict}`, onclick: () => compareAround(side, row, rows),
  }, { grew: "▲", shrank: "▼" }[String(row.verdict)] ?? "◆")));
  const items = rows.map((row) => make("li", {},
    button(`${timeOf(row)} ${row.name}`, () => compareAround(side, row, rows),
      { className: "link", title: "Compare before and after" }),
    ...describeCause(row)));
  fill(changes.body, items.length > 0 ? make("ul", {}, ...items) : "Nothing changed by more than noise.");
}

/** @param {Scope} scope */
export function showHistory(scope) {
  const { history: side, profile, state, isWithItself, type } = scope;
  const hasHistory = profile.choice.times.length >= FEWEST_RUNS && side.count > 0;
  if (hasHistory) {
    chart.select(profile.span, isWithItself ? state.baseRuns : null);
    history.explain(side.stride > 1 && `One run in ${side.stride}; zoom in to see all.`);
    chart.offerZoom(profile.span, state.zoomRuns, (zoomRuns) => go({ zoomRuns }));
    history.show(scope, costsQuery(scope), (rows) => drawCosts(scope, rows));
  } else {
    history.hide();
  }

  if (!hasHistory || side.count < FEWEST_FOR_CHANGES) return changes.hide();
  const sql = `SELECT run - 1 AS place, runs, ${CAUSE}
FROM pprof_changes(${side.source}, ${quote(type)}, ${side.optionsOfRuns()})`;
  changes.show(scope, sql, (rows) => drawChanges(side, rows));
}
