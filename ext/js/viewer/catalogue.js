// What can be chosen among the engine's inputs: a file, the files of one kind or folder, or a series in a store.
import { quote } from "./sql.js";
import { engine, rowsOf } from "./work.js";
/** @import { Input } from "./engine.js" */

/**
 * @typedef {object} Kind
 * @property {string} type The default sample type.
 * @property {string[]} types One that repeats the name of an earlier one is given by its position.
 *
 * @typedef {Kind & { name: string, source: string, time: number | null, error: string | null }} OpenFile
 *
 * @typedef {object} Stored
 * @property {string} rows A store's table and a WHERE clause.
 * @property {number[]} times Those that the rows have, ascending.
 *
 * @typedef {object} Runs
 * @property {string} key Names it in the address.
 * @property {string} group Its heading in the menu.
 * @property {number} count
 * @property {number[]} times In Unix milliseconds, ascending and distinct. It is empty unless each run has one.
 * @property {OpenFile[]} files In the order of `times`. It is empty for a store.
 * @property {Stored} [stored]
 *
 * @typedef {Kind & Runs} Choice
 */

/** SQL for a profile's `types`, as JSON. @param {string} profile */
const typesOf = (profile) => `(
  SELECT json_group_array(CASE WHEN is_repeat THEN CAST(position AS TEXT) ELSE type END) FROM (
    SELECT type, position, position > min(position) OVER (PARTITION BY type) AS is_repeat
    FROM pprof_sample_types(${profile}) ORDER BY position))`;

const FILES = `
  SELECT pprof_error(value) AS error, time_nanos / 1000000 AS time, default_type AS type,
         ${typesOf("info.profile")} AS types
  FROM json_each(:sources) LEFT JOIN pprof_info(CASE WHEN pprof_error(value) IS NULL THEN value END) AS info`;

const SERVICE = "CAST(json_extract(tags, '$.service') AS TEXT)";
const TAG_VALUE = "CASE WHEN tag.type IN ('true', 'false', 'null') THEN tag.type ELSE CAST(tag.value AS TEXT) END";

// A tag with more values than this, such as a request's id, offers no choices.
const MOST_TAG_VALUES = 100;

/**
 * Each series, and after it the part of it that has each tag. Only a series' latest run is opened, for its types.
 * @param {string} store
 */
const seriesIn = (store) => `
  WITH runs AS (
    SELECT profile, type, ${SERVICE} AS service, tags,
           CAST(round((julianday(time) - 2440587.5) * 86400000) AS INTEGER) AS time
    FROM ${store}
  ), series AS (
    SELECT type, service, NULL AS tag, NULL AS value, json_group_array(time) AS times, max(time) AS last, profile,
           1 AS siblings
    FROM runs GROUP BY 1, 2
    UNION ALL
    SELECT runs.type, service, key, ${TAG_VALUE}, json_group_array(time), max(time), NULL,
           count(*) OVER (PARTITION BY runs.type, service, key)
    FROM runs, json_each(tags) AS tag WHERE key <> 'service' GROUP BY 1, 2, 3, 4
  )
  SELECT type, service, tag, value, times, ${typesOf("series.profile")} AS types
  FROM series WHERE siblings <= ${MOST_TAG_VALUES}
  ORDER BY type IS NOT 'cpu', type, service, tag, last`;

/** Moves equal times a millisecond apart, so that a span can end between any two runs. @param {number[]} times */
function distinct(times) {
  let last = -Infinity;
  return times.map((time) => last = Math.max(time, last + 1));
}

/** @param {string} name @param {string} store @param {AbortSignal} signal */
async function readStore(name, store, signal) {
  /** @type {Choice[]} */
  const choices = [];
  let whole = { count: 0, types: [] };
  for (const { type, service, tag, value, ...lists } of await rowsOf(seriesIn(store), {}, signal)) {
    const times = /** @type {number[]} */ (JSON.parse(lists.times)).sort((a, b) => a - b);
    const tests = [`type IS ${quote(type)}`, `${SERVICE} IS ${quote(service)}`];
    if (tag === null) whole = { count: times.length, types: JSON.parse(lists.types) };
    else if (times.length === whole.count) continue;
    else tests.push(`EXISTS (SELECT 1 FROM json_each(tags) AS tag
                WHERE key = ${quote(tag)} AND ${TAG_VALUE} = ${quote(value)})`);
    choices.push({
      key: `${name}: ${[type, service, tag !== null && `${tag}=${value}`].filter(Boolean).join(", ")}`,
      group: name, type, types: whole.types, count: times.length, times: distinct(times), files: [],
      stored: { rows: `${store}\n    WHERE ${tests.join(" AND ")}`, times },
    });
  }
  if (choices.length === 0) throw new Error("there is no profile to show");
  return choices;
}

/** @param {string} key @param {string} group @param {OpenFile[]} given @returns {Choice} */
function choiceOfFiles(key, group, given) {
  const isTimed = given.every(({ time }) => time !== null);
  const files = isTimed ? given.toSorted((a, b) => Number(a.time) - Number(b.time)) : given;
  return {
    key, group, files, count: files.length, type: files[0].type,
    types: files[0].types.filter((type) => files.every(({ types }) => types.includes(type))),
    times: isTimed ? distinct(files.map(({ time }) => Number(time))) : [],
  };
}

/** All the files of each kind, and those of each folder if there are several folders. @param {OpenFile[]} files */
function mergesOf(files) {
  const merges = [];
  for (const [type, ofKind] of Map.groupBy(files, (file) => file.type)) {
    merges.push(choiceOfFiles(`All ${type} files`, "Merged", ofKind));
    const folders = Map.groupBy(ofKind, ({ name }) => name.replace(/[^/\\]*$/, ""));
    if (folders.size === 1) continue;
    for (const [folder, within] of folders) merges.push(choiceOfFiles(`${folder}* (${type})`, "Merged", within));
  }
  return merges.filter(({ count }) => count > 1);
}

export class Catalogue {
  /** Counts the times that the inputs have changed, since a name may then stand for other bytes. */
  edition = 0;
  /** The files that are profiles. @type {OpenFile[]} */
  files = [];
  /** The message about each input that cannot be shown, by its name. @type {Map<string, string>} */
  faults = new Map();
  /** @type {Choice[]} */
  choices = [];
  /** What was read of each input. @type {WeakMap<Input, OpenFile>} */
  #known = new WeakMap();

  /** Looks at the engine's inputs again. @param {AbortSignal} signal */
  async read(signal) {
    const all = await this.#readFiles(signal);
    const faults = new Map(all.flatMap(({ name, error }) => (error === null ? [] : [[name, error]])));
    const series = [];
    for (const { name, store } of engine.inputs.filter((input) => "store" in input)) {
      try {
        series.push(await readStore(name, store, signal));
      } catch (error) {
        signal.throwIfAborted();
        faults.set(name, `${name}: ${/** @type {Error} */ (error).message}`);
      }
    }
    this.faults = faults;
    this.files = all.filter(({ error }) => error === null);
    const singles = this.files.map((file) => choiceOfFiles(file.name, "Files", [file]));
    this.choices = [...series.flat(), ...mergesOf(this.files), ...singles];
    this.edition++;
  }

  /** @param {AbortSignal} signal */
  async #readFiles(signal) {
    const inputs = engine.inputs.filter((input) => "source" in input);
    const unknown = inputs.filter((input) => !this.#known.has(input));
    const rows = await rowsOf(FILES, { sources: JSON.stringify(unknown.map(({ source }) => source)) }, signal);
    rows.forEach(({ error, time, type, types }, i) => {
      this.#known.set(unknown[i], { ...unknown[i], error, time, type: type ?? "", types: JSON.parse(types) });
    });
    return inputs.flatMap((input) => this.#known.get(input) ?? []);
  }

  /** The choice that a state names, if it is still open. @param {string[]} keys */
  find(keys) {
    if (keys.length === 1) return this.choices.find(({ key }) => key === keys[0]);
    const wanted = new Set(keys);
    const files = this.files.filter(({ name }) => wanted.has(name));
    return files.length > 0 ? choiceOfFiles("The ticked files", "Merged", files) : undefined;
  }

  /** The choices that are made of these inputs alone. @param {string[]} names */
  within(names) {
    const wanted = new Set(names);
    return this.choices.filter(({ group, files, stored }) => (
      stored ? wanted.has(group) : files.every(({ name }) => wanted.has(name))));
  }
}

/**
 * What to show first: a store, or over two files merged, or else the latest file. That leaves the earlier of two
 * files to be the base.
 * @param {Choice[]} choices
 */
export function firstOf(choices) {
  const singles = choices.filter(({ count }) => count === 1).sort((a, b) => (a.times[0] ?? 0) - (b.times[0] ?? 0));
  return choices.find(({ stored, count }) => stored || count > 2) ?? singles.at(-1);
}
