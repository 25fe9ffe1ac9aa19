// What the state means in SQL: the profile and the base, each narrowed and filtered, for the views to ask about.
import { firstOf } from "./catalogue.js";
import { quote } from "./sql.js";
import { decimal, storedTime } from "./words.js";
/** @import { Catalogue, Choice } from "./catalogue.js" */
/** @import { Values } from "./engine.js" */
/** @import { Span, State } from "./state.js" */

/** A longer history is thinned to as many runs, and the other views start from as many of its latest. */
export const MOST_RUNS = 2000;

/** @param {Span} seconds */
export const between = (seconds) => `between=${seconds.map(decimal)}`;

/** SQL for the argument `options` of a table. @param {string[]} options */
export const optionList = (options) => `json_array(${options.map(quote).join(", ")})`;

/** Some runs of a choice. */
export class Side {
  /**
   * @param {string} parameter The name by which queries know its files.
   * @param {Choice} choice
   * @param {{ runs: Span | null, seconds?: Span | null, filter: string[], most?: number }} narrowing
   *   Of over `most` runs, only every so many are taken.
   */
  constructor(parameter, choice, { runs, seconds = null, filter, most = Infinity }) {
    const { times, files, rows } = choice;
    const [from, to] = runs ?? [times[0], times[times.length - 1] + 1];
    const isWithin = (/** @type {number} */ i) => times.length === 0 || (times[i] >= from && times[i] < to);
    const within = Array.from({ length: choice.count }, (_, i) => i).filter(isWithin);
    this.stride = Math.max(1, Math.ceil(within.length / most));
    const taken = within.filter((_, i) => i % this.stride === 0);

    this.choice = choice;
    this.span = runs;
    this.seconds = seconds;
    this.count = taken.length;
    this.times = times.length > 0 ? taken.map((i) => times[i]) : [];
    this.options = [...seconds ? [between(seconds)] : [], ...filter];
    /** SQL for its runs as they are: a path or a list. */
    this.source = rows ? storedList(rows, [from, to], this.stride) : `:${parameter}`;
    const sources = rows ? [] : taken.map((i) => files[i].source);
    this.value = rows ? null : choice.count === 1 ? files[0].source : JSON.stringify(sources);
  }

  /** SQL for the merge of its runs, with the names demangled. */
  get readable() {
    return `pprof_readable(${this.source})`;
  }

  /**
   * SQL for that after the options. Its labels go, which leaves one sample for each stack; all but the one that says
   * what a difference's percentages are of.
   */
  get profile() {
    return `pprof_filter(${this.readable}, ${[...this.options, "tagshow=^pprof::base$", "sum"].map(quote).join(", ")})`;
  }

  /** SQL for a mean run's part of a column of the merge. @param {string} column */
  mean(column) {
    return this.count > 1 ? `${column} / ${this.count}.0` : column;
  }

  /** SQL for the options of a table that keeps the runs apart. @param {string[]} more */
  optionsOfRuns(...more) {
    const options = [...this.options, ...more];
    return optionList(options.length > 0 ? ["demangle", ...options] : []);
  }
}

/** SQL for a list of stored profiles, by time. @param {string} rows @param {Span} span @param {number} stride */
function storedList(rows, span, stride) {
  const [from, to] = span.map((time) => quote(storedTime(time)));
  const place = stride > 1 ? ", row_number() OVER (ORDER BY time, id) - 1 AS place" : "";
  return `(SELECT json_group_array(profile) FROM (
    SELECT profile${place} FROM ${rows}
      AND time >= ${from} AND time < ${to} ORDER BY time, id)${stride > 1 ? ` WHERE place % ${stride} = 0` : ""})`;
}

/** @param {Choice} choice @returns {Span | null} */
function latestRuns({ times, rows }) {
  return rows && times.length > MOST_RUNS ? [times[times.length - MOST_RUNS], times[times.length - 1] + 1] : null;
}

/** Two choices can be compared if they have a sample type in common. @param {Choice} a @param {Choice} b */
export const commonTypes = (a, b) => a.types.filter((type) => b.types.includes(type));

/** @typedef {NonNullable<ReturnType<typeof scopeOf>>} Scope */

/** Null if there is no profile to show. @param {State} state @param {Catalogue} catalogue */
export function scopeOf(state, catalogue) {
  const ofType = catalogue.choices.filter(({ types }) => types.some((name) => name === state.type));
  const choice = catalogue.find(state.profile) ?? firstOf(ofType) ?? firstOf(catalogue.choices);
  if (!choice) return null;
  const { filter, baseRuns, baseSeconds } = state;
  const isWithItself = state.base.length === 0 && Boolean(baseRuns ?? baseSeconds);
  const other = isWithItself ? choice : catalogue.find(state.base);
  const runs = state.runs ?? latestRuns(choice);
  const profile = new Side("profile", choice, { runs, seconds: state.seconds, filter });
  const baseOf = (/** @type {Choice} */ of) => (
    new Side("base", of, { runs: baseRuns ?? (isWithItself ? runs : latestRuns(of)), seconds: baseSeconds, filter }));
  const base = other && commonTypes(choice, other).length > 0 ? baseOf(other) : null;
  const history = new Side("files", choice, { runs: state.zoomRuns, filter, most: MOST_RUNS });

  const types = base ? commonTypes(choice, base.choice) : choice.types;
  const position = /^\d+$/.test(state.type ?? "") ? choice.types[Number(state.type)] : null;
  const type = [state.type, position, choice.type].find((name) => types.includes(/** @type {string} */ (name)))
    ?? types.at(-1) ?? null;
  // Until a type is chosen, each ready query takes the one that suits it.
  const sample_type = state.type === null ? null : type;
  /** @type {Values} */
  const values = { profile: profile.value, base: base?.value ?? null, files: history.value, sample_type };
  return { state, edition: catalogue.edition, profile, base, isWithItself, history, types, type, values };
}
