/** An INTEGER is a number if that is exact, and else a bigint. */
export type Value = null | number | bigint | string | Uint8Array;
export type Bytes = ArrayBuffer | ArrayBufferView;
export type Parameter = null | boolean | number | bigint | string | Bytes;

/** An array has a value for each `?`. An object has those of `:name`, and one that it lacks is NULL. */
export type Parameters = readonly Parameter[] | Readonly<Record<string, Parameter | undefined>>;

export interface Table {
  columns: string[];
  rows: Value[][];
  /** The statement that gave them. */
  sql: string;
}

export interface Database {
  /** Runs the statements, and gives the rows of the last one that has columns. */
  all<Row = Record<string, Value>>(sql: string, parameters?: Parameters): Row[];
  /** Like `all`, with rows as arrays. A statement is stopped once it has given `limit` rows. */
  table(sql: string, parameters?: Parameters, limit?: number): Table;
  /** Keeps a copy of the bytes in this database's own memory, where paths and globs find them. */
  writeFile(path: string, bytes: Bytes): void;
  /** Lets go of all its memory. */
  close(): void;
}

/** A new database in memory, with the extension loaded. */
export function open(): Promise<Database>;
