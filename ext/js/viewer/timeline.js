// What each thread did, second by second, with the chosen function's part of it.
import { Chart, largest } from "./chart.js";
import { button } from "./dom.js";
import { between } from "./side.js";
import { labelFilter, optionList, quote } from "./sql.js";
import { addFilter, go, NO_BASE } from "./state.js";
import { View } from "./view.js";
import { count, decimal } from "./words.js";
/** @import { Scope } from "./scope.js" */
/** @import { Row } from "./work.js" */

const SLOTS = 250;
const MOST_THREADS = 50;
const MOST_RUNS = 50; // Past that, the history serves better.

const view = new View("timeline");
const chart = new Chart(view, "Timeline");

/** The query has a row for each slot of the whole, and one for each slot of each thread. @param {Scope} scope */
function queryOf({ profile, type, filter, state }) {
  const options = [...state.zoomSeconds ? [between(state.zoomSeconds)] : [], ...filter];
  const timelineOf = (/** @type {string[]} */ kept) => (
    `pprof_timeline(${profile.readable}, thread_key, ${quote(type)}, ${SLOTS}, ${optionList(kept)})`);
  const chosen = state.function === null ? "" : `
  UNION ALL
  SELECT thread_key, label, slot, last_slot, from_second, to_second, 0, total, unit
  FROM threads, ${timelineOf([...options, `callees=${state.function}`])}`;
  return `WITH threads(thread_key) AS (
  SELECT min(key) FROM pprof_tags(${profile.readable}) WHERE key IN ('thread', 'tid')
), costs AS (
  SELECT thread_key, label, slot, last_slot, from_second, to_second, total, 0 AS part, unit
  FROM threads, ${timelineOf(options)}${chosen}
), lanes(is_thread) AS (VALUES (0), (1))
SELECT is_thread, thread_key, CASE WHEN is_thread THEN label END AS thread,
       slot, last_slot, from_second, to_second,
       total(total) AS value, pprof_humanize(sum(total), unit) AS total,
       total(part) AS part_value, pprof_humanize(sum(part), unit) AS part
FROM costs CROSS JOIN lanes
GROUP BY is_thread, thread, slot`;
}

/** The slots are of one width, so any row tells where all of them are. @param {Row} row */
function axisOf({ slot: known, last_slot, from_second, to_second }) {
  const width = Number(decimal(to_second - from_second));
  return {
    slots: last_slot + 1,
    timeAt: (/** @type {number} */ slot) => Number(decimal(from_second + (slot - known) * width)),
    slotAt: (/** @type {number} */ second) => known + (second - from_second) / width,
    spell: (/** @type {number} */ second) => `${decimal(second)} s`,
  };
}

/**
 * @param {Node | string} title @param {Row[]} rows @param {ReturnType<typeof axisOf>} axis
 * @param {string | null} chosen
 */
function laneOf(title, rows, { slots, timeAt, spell }, chosen) {
  const bySlot = new Map(rows.map((row) => [row.slot, row]));
  const all = Array.from({ length: slots }, (_, slot) => bySlot.get(slot));
  const values = all.map((row) => row?.value ?? 0);
  const describe = (/** @type {number} */ slot) => [
    `${spell(timeAt(slot))} to ${spell(timeAt(slot + 1))}, ${typeof title === "string" ? title : title.textContent}`,
    `: ${all[slot]?.total ?? 0}`, chosen === null ? "" : `, of which ${all[slot]?.part ?? 0} in ${chosen}`,
  ].join("");
  return { title, values, parts: all.map((row) => row?.part_value ?? 0), top: largest(values), describe };
}

/** The rows of each thread that has a cost, the busiest first. @param {Row[]} rows */
function threadsOf(rows) {
  const byThread = Map.groupBy(rows.filter(({ is_thread, value }) => is_thread && value !== 0), ({ thread }) => thread);
  const costOf = (/** @type {Row[]} */ own) => own.reduce((sum, { value }) => sum + Math.abs(value), 0);
  return [...byThread.values()].sort((a, b) => costOf(b) - costOf(a));
}

/** @param {Row[]} rows @param {string | null} chosen */
function draw(rows, chosen) {
  view.section.classList.toggle("empty", rows.length === 0);
  if (rows.length === 0) return;
  const whole = rows.filter(({ is_thread }) => !is_thread);
  const axis = axisOf(rows[0]);
  const threads = threadsOf(rows);
  const lanes = (threads.length > 1 ? threads.slice(0, MOST_THREADS) : []).map((own) => {
    const [{ thread_key, thread }] = own;
    const name = String(thread ?? "(none)");
    const keep = () => addFilter(labelFilter(thread_key, thread));
    const title = button(name, keep, { className: "link", name, title: `Only ${name}` });
    return laneOf(title, own, axis, chosen);
  });
  view.explain(threads.length > MOST_THREADS && `The ${MOST_THREADS} busiest threads have a lane.`);
  const top = largest(lanes.map((lane) => lane.top));
  const title = threads.length > 1 ? count(threads.length, "thread") : String(threads[0]?.[0].thread ?? "All");
  chart.draw({
    ...axis,
    highlighted: chosen,
    lanes: [laneOf(title, whole, axis, chosen), ...lanes.map((lane) => ({ ...lane, top }))],
    onChoose: (span, isBase) => go(isBase ? { ...NO_BASE, baseSeconds: span } : { seconds: span }),
  });
}

/** @param {Scope} scope */
export function showTimeline(scope) {
  const { state: { seconds, baseSeconds, zoomSeconds, function: chosen }, profile, isWithItself } = scope;
  if (profile.count > MOST_RUNS) return view.hide();
  chart.select(seconds, isWithItself ? baseSeconds : null);
  chart.offerZoom(seconds, zoomSeconds, (zoom) => go({ zoomSeconds: zoom }));
  view.show(scope, queryOf(scope), (rows) => draw(rows, chosen));
}
