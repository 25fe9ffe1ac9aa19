// What the viewer asks of an engine. ../page has one in WebAssembly, and ../served one that asks `sqlite-pprof view`.
import type { Table, Value } from "../package/wasm.js";

export type { Table, Value };

/** The values of a query's `:name`s. One that is left out is NULL, and one that the query lacks is passed over. */
export type Values = Readonly<Record<string, null | number | bigint | string>>;

/** Something that the user opened. No two have the same name. */
export type Input =
  /** A path or a stored profile, so that it can be an item of a list. The file may turn out to be no profile. */
  | { name: string; source: string }
  /** SQL that names a table or view with the columns of a store. */
  | { name: string; store: string };

export interface Engine {
  /** The files of sql/, by their names without the suffix. */
  readonly readyQueries: Readonly<Record<string, string>>;
  /** What is open now, in the order in which it was opened. */
  readonly inputs: readonly Input[];
  /** Where pprof_source finds source text. Null is the current folder. */
  readonly sourceFolder: string | null;

  /**
   * Runs the statements, after those of earlier calls, and gives at most `limit` rows of the last one that has columns.
   * It fails with SQLite's message. The `signal` stops this query alone, which then fails with the signal's reason:
   * tables, settings and decoded profiles stay.
   */
  query(sql: string, values?: Values, options?: { limit?: number; signal?: AbortSignal }): Promise<Table>;

  /** Only an engine that keeps files of its own has this. */
  readonly files?: Files;
}

export interface Files {
  readonly example: File;
  /** The fragment of the address that this page was saved with, or "". */
  readonly savedView: string;
  /** Opens a profile or a database of stores, and gives its new inputs. It fails if those bytes are open already. */
  add(file: File): Promise<Input[]>;
  /** Closes the input of that name. A database goes with the last of its stores. */
  remove(name: string): Promise<void>;
  /** Keeps a file at that path below `sourceFolder`. It is no input. */
  addSourceText(path: string, file: Blob): Promise<void>;
  /** This page as one HTML file, with all of its files in it, and `view` as its `savedView`. */
  save(view: string): Promise<Blob>;
}
