// What can be chosen among the engine's inputs: a file, the files of one kind or folder, or a series in a store.
import { quote } from "./sql.js";
import { engine, rowsOf } from "./work.js";
/** @import { Input } from "./engine.js" */

/**
 * @typedef {object} Kind
 * @property {string} type The default sample type.
 * @property {string[]} types
 *
 * @typedef {Kind & { name: string, source: string, time: number | null, error: string | null }} OpenFile
 *
 * @typedef {object} Runs
 * @property {string} key Names it in the address.
 * @property {string} group
 * @property {number} count
 * @property {number[]} times Of its runs, ascending, in Unix milliseconds. It is empty unless each has one.
 * @property {OpenFile[]} files In the order of `times`, and none for a store.
 * @property {string} [rows] For a store, its table and a WHERE clause.
 *
 * @typedef {Kind & Runs} Choice
 */

const FILES = `
  SELECT pprof_error(value) AS error, time_nanos / 1000000 AS time, default_type AS type,
         (SELECT json_group_array(type) FROM pprof_sample_types(info.profile)) AS types
  FROM json_each(:sources) LEFT JOIN pprof_info(CASE WHEN pprof_error(value) IS NULL THEN value END) AS info`;

const SERVICE = "CAST(json_extract(tags, '$.service') AS TEXT)";

// A tag with more values than this, such as a request's id, offers no choices.
const MOST_TAG_VALUES = 100;

/** Each series, and after it the part of it that has each tag. @param {string} store */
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
    SELECT runs.type, service, key, CAST(value AS TEXT), json_group_array(time), max(time), profile,
           count(*) OVER (PARTITION BY runs.type, service, key)
    FROM runs, json_each(tags) WHERE key <> 'service' GROUP BY 1, 2, 3, 4
  )
  SELECT type, service, tag, value, times,
         (SELECT json_group_array(type) FROM pprof_sample_types(series.profile)) AS types
  FROM series WHERE tag IS NULL OR siblings BETWEEN 2 AND ${MOST_TAG_VALUES}
  ORDER BY type IS NOT 'cpu', type, service, tag, last`;

/** @param {string} name @param {string} store @param {AbortSignal} signal @returns {Promise<Choice[]>} */
async function readStore(name, store, signal) {
  return (await rowsOf(seriesIn(store), {}, signal)).map(({ type, service, tag, value, types, times: listed }) => {
    const times = /** @type {number[]} */ (JSON.parse(listed)).sort((a, b) => a - b);
    const hasTag = `EXISTS (SELECT 1 FROM json_each(tags)
                WHERE key = ${quote(tag)} AND CAST(value AS TEXT) IS ${quote(value)})`;
    const tests = [`type IS ${quote(type)}`, `${SERVICE} IS ${quote(service)}`, ...tag === null ? [] : [hasTag]];
    return {
      key: `${name}: ${[type, service, tag !== null && `${tag}=${value}`].filter(Boolean).join(", ")}`,
      group: name, type, types: JSON.parse(types), count: times.length, times, files: [],
      rows: `${store}\n    WHERE ${tests.join(" AND ")}`,
    };
  });
}

/** @param {string} key @param {string} group @param {OpenFile[]} given @returns {Choice} */
export function choiceOfFiles(key, group, given) {
  const isTimed = given.every(({ time }) => time !== null);
  const files = isTimed ? given.toSorted((a, b) => Number(a.time) - Number(b.time)) : given;
  return {
    key, group, files, count: files.length, type: files[0].type,
    types: files[0].types.filter((type) => files.every(({ types }) => types.includes(type))),
    times: isTimed ? files.map(({ time }) => Number(time)) : [],
  };
}

/** All the files of each kind, and those of each folder if they are fewer. @param {OpenFile[]} files */
function mergesOf(files) {
  /** @type {Map<string, OpenFile[]>} */
  const merges = new Map();
  const allOf = (/** @type {string} */ type) => `All ${type} files`;
  const folderOf = (/** @type {OpenFile} */ { name, type }) => `${name.replace(/[^/\\]*$/, "")}* (${type})`;
  for (const keyOf of [(/** @type {OpenFile} */ file) => allOf(file.type), folderOf]) {
    for (const file of files) {
      const members = merges.get(keyOf(file)) ?? [];
      merges.set(keyOf(file), members);
      members.push(file);
    }
  }
  return [...merges]
    .filter(([key, { length, 0: { type } }]) => length > 1
      && (key === allOf(type) || length < Number(merges.get(allOf(type))?.length)))
    .map(([key, members]) => choiceOfFiles(key, "Merged", members));
}

export class Catalogue {
  /** Counts the times that the inputs have changed, since a name may then stand for other bytes. */
  edition = 0;
  /** With those that are no profile. @type {OpenFile[]} */
  files = [];
  /** @type {Choice[]} */
  choices = [];
  /** What was read of each input. @type {WeakMap<Input, OpenFile>} */
  #known = new WeakMap();

  /** Looks at the engine's inputs again. @param {AbortSignal} signal */
  async read(signal) {
    const inputs = engine.inputs.filter((input) => "source" in input);
    const unknown = inputs.filter((input) => !this.#known.has(input));
    const rows = await rowsOf(FILES, { sources: JSON.stringify(unknown.map(({ source }) => source)) }, signal);
    rows.forEach(({ error, time, type, types }, i) => {
      this.#known.set(unknown[i], { ...unknown[i], error, time, type: type ?? "", types: JSON.parse(types) });
    });
    const files = inputs.flatMap((input) => this.#known.get(input) ?? []);
    const series = [];
    for (const input of engine.inputs) {
      if (!("store" in input)) continue;
      try {
        const found = await readStore(input.name, input.store, signal);
        if (found.length === 0) throw new Error("there is no profile to show");
        series.push(...found);
      } catch (error) {
        signal.throwIfAborted();
        const why = `${input.name}: ${error instanceof Error ? error.message : error}`;
        files.push({ name: input.name, source: "", error: why, time: null, type: "", types: [] });
      }
    }
    const good = files.filter(({ error }) => error === null);
    this.files = files;
    this.choices = [...series, ...mergesOf(good), ...good.map((file) => choiceOfFiles(file.name, "Files", [file]))];
    this.edition++;
  }

  /** The choice that a state names, if it is still open. @param {string[]} keys */
  find(keys) {
    if (keys.length === 1) return this.choices.find(({ key }) => key === keys[0]);
    const wanted = new Set(keys);
    const files = this.files.filter(({ name, error }) => wanted.has(name) && error === null);
    return files.length > 0 ? choiceOfFiles("The ticked files", "Merged", files) : undefined;
  }

  /** The choices that are made of these inputs alone. @param {string[]} names */
  within(names) {
    const wanted = new Set(names);
    return this.choices.filter(({ group, files, rows }) => (
      rows ? wanted.has(group) : files.every(({ name }) => wanted.has(name))));
  }
}

/**
 * What to show first: a store, or many files merged, or else the latest file. Of two, the earlier is so left to be
 * the base.
 * @param {Choice[]} choices
 */
export function firstOf(choices) {
  const singles = choices.filter(({ count }) => count === 1).sort((a, b) => (a.times[0] ?? 0) - (b.times[0] ?? 0));
  return choices.find(({ rows, count }) => rows || count > 2) ?? singles.at(-1);
}
