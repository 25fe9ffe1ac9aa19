// Some runs of a choice, narrowed and filtered, and the SQL that names them.
import { optionList, quote } from "./sql.js";
import { decimal, storedTime } from "./words.js";
/** @import { Choice, Stored } from "./catalogue.js" */
/** @import { Span } from "./state.js" */

/** @param {Span} seconds */
export const between = (seconds) => `between=${seconds.map(decimal)}`;

/** The place of the first run that is at that time or later. @param {number[]} times @param {number} time */
export const placeAt = (times, time) => times.findLastIndex((each) => each < time) + 1;

export class Side {
  /**
   * @param {string} parameter The name by which queries know its files.
   * @param {Choice} choice
   * @param {{ runs: Span | null, seconds?: Span | null, filter: string[], most?: number }} narrowing
   *   If there are over `most` runs, only every so many are taken.
   */
  constructor(parameter, choice, { runs, seconds = null, filter, most = Infinity }) {
    const { times, files, stored } = choice;
    const [first, end] = runs && times.length > 0 ? runs.map((time) => placeAt(times, time)) : [0, choice.count];
    const stride = Math.max(1, Math.ceil((end - first) / most));
    /** @type {<T>(all: T[]) => T[]} */
    const taken = (all) => all.slice(first, end).filter((_, place) => place % stride === 0);

    this.choice = choice;
    this.span = runs;
    this.seconds = seconds;
    this.stride = stride;
    this.count = Math.ceil((end - first) / stride);
    this.times = taken(times);
    this.options = [...seconds ? [between(seconds)] : [], ...filter];
    /** SQL for its runs as they are: a path or a list. */
    this.source = stored ? storedList(stored, first, end, stride) : `:${parameter}`;
    /** The value of that parameter. */
    this.value = files.length === 1 ? files[0].source : JSON.stringify(taken(files).map(({ source }) => source));
  }

  /** SQL for the merge of its runs, with the names demangled. */
  get readable() {
    return `pprof_readable(${this.source})`;
  }

  /**
   * SQL for that merge after the options. The labels are removed, which leaves one sample for each stack. Only
   * `pprof::base` stays, as it says what the percentages of a difference are of.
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

/**
 * SQL for the list of a series' runs, from the place `first` up to `end`. They are chosen by time, and also by number
 * if they are thinned or an end lies among runs of one time.
 * @param {Stored} series @param {number} first @param {number} end @param {number} stride
 */
function storedList({ rows, times }, first, end, stride) {
  if (first === end) return "json_array()";
  const [earliest, latest] = [times[first], times[end - 1]];
  const chosen = `FROM ${rows}
      AND time BETWEEN ${quote(storedTime(earliest))} AND ${quote(storedTime(latest))} ORDER BY time, id`;
  const skipped = first - times.indexOf(earliest);
  const isByTimeAlone = stride === 1 && skipped === 0 && times[end] !== latest;
  if (isByTimeAlone) return `(SELECT json_group_array(profile) FROM (\n    SELECT profile ${chosen}))`;
  return `(SELECT json_group_array(profile) FROM (
    SELECT profile, row_number() OVER (ORDER BY time, id) - ${skipped + 1} AS place ${chosen})
  WHERE place BETWEEN 0 AND ${end - first - 1} AND place % ${stride} = 0)`;
}
