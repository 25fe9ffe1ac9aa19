// A connection. package/wasm.d.ts says what its methods do.
import { bind, bytesOf, cellOf, Copies } from "./values.js";
/** @import { Runtime } from "emscripten-module" */
/** @import { Bytes, Database as Declared, Parameter, Parameters, Table } from "../package/wasm.js" */

const [OK, ROW, DONE] = [0, 100, 101];
const HOME = "/home/web_user"; // Emscripten's, and empty

/**
 * Work that yields a statement whenever that is to be stepped, and is then sent SQLite's result code.
 * @typedef {Generator<number, Table, number>} Steps
 */

/** Whatever may name a parameter of the SQL, with its sign and without. @param {string} sql */
export const namesIn = (sql) => new Set(sql.match(/[:@$][\p{L}\p{N}_]+/gu)?.flatMap((name) => [name, name.slice(1)]));

/**
 * A name that the SQL lacks may be a misspelling of the one that is left out, which would silently be NULL.
 * @param {string[]} given @param {string} sql @param {string} missing
 */
function refuseStrays(given, sql, missing) {
  const known = namesIn(sql);
  const stray = given.find((name) => !known.has(name));
  if (stray !== undefined) throw new RangeError(`there is no parameter "${stray}", and ${missing} is left out`);
}

/** @implements {Declared} */
export class Database {
  /** @type {Runtime | undefined} */
  #runtime;
  #handle;
  /** Room for two pointers that SQLite gives back. */
  #out;

  /** @param {Runtime} c */
  constructor(c) {
    this.#runtime = c;
    c.FS.chdir(HOME);
    const copies = new Copies(c);
    this.#out = copies.ofBytes(new Uint8Array(8));
    const code = c._sqlite3_open(copies.ofText(":memory:"), this.#out);
    this.#handle = c.HEAPU32[this.#out / 4];
    this.#check(code || c._sqlite3_pprof_init(this.#handle, 0, 0));
  }

  get #c() {
    if (!this.#runtime) throw new Error("the database is closed");
    return this.#runtime;
  }

  /** @param {number} code */
  #check(code) {
    if (code === OK || code === ROW || code === DONE) return code;
    throw new Error(this.#c.UTF8ToString(this.#c._sqlite3_errmsg(this.#handle)));
  }

  /** @param {string} sql @param {Parameters} [parameters] @returns {any[]} */
  all(sql, parameters) {
    const { columns, rows } = this.table(sql, parameters);
    return rows.map((row) => Object.fromEntries(columns.map((name, i) => [name, row[i]])));
  }

  /** @param {string} sql @param {Parameters} parameters */
  table(sql, parameters = [], limit = Infinity) {
    const steps = this.steps(sql, parameters, limit);
    let next = steps.next();
    while (!next.done) next = steps.next(this.#c._sqlite3_step(next.value));
    return next.value;
  }

  /**
   * The work of `table`, for the page, which has its own way to step. It is no part of the package's interface.
   * @param {string} sql @param {Parameters} parameters @param {number} limit @returns {Steps}
   */
  * steps(sql, parameters, limit) {
    if (typeof sql !== "string") throw new TypeError("the SQL must be a string");
    if (!Array.isArray(parameters) && Object.prototype.toString.call(parameters) !== "[object Object]") {
      throw new TypeError("parameters must be in an array, such as [bytes], or in an object");
    }
    const c = this.#c;
    const copies = new Copies(c);
    /** @type {Table} */
    let result = { columns: [], rows: [], sql: "" };
    try {
      for (let rest = copies.ofText(sql); c.HEAPU8[rest] !== 0;) {
        this.#check(c._sqlite3_prepare_v2(this.#handle, rest, -1, this.#out, this.#out + 4));
        const statement = c.HEAPU32[this.#out / 4];
        rest = c.HEAPU32[this.#out / 4 + 1];
        if (!statement) continue; // a comment
        try {
          const values = this.#valuesFor(statement, parameters, sql);
          values.forEach((value, i) => this.#check(bind(copies, statement, i + 1, value)));
          const table = yield* this.#run(statement, limit);
          if (table.columns.length > 0) result = table;
        } finally {
          c._sqlite3_finalize(statement);
        }
      }
    } finally {
      copies.free();
    }
    return result;
  }

  /** @param {number} statement @param {Parameters} parameters @param {string} sql @returns {Parameter[]} */
  #valuesFor(statement, parameters, sql) {
    const c = this.#c;
    const length = c._sqlite3_bind_parameter_count(statement);
    if (Array.isArray(parameters)) {
      if (length === 0 || length === parameters.length) return [...parameters].slice(0, length);
      throw new RangeError(`the statement takes ${length} parameter${length > 1 ? "s" : ""}, not ${parameters.length}`);
    }
    const named = new Map(Object.entries(parameters));
    return Array.from({ length }, (_, i) => {
      const name = c.UTF8ToString(c._sqlite3_bind_parameter_name(statement, i + 1));
      if (!name) throw new TypeError(`parameter ${i + 1} has no name, so its value must be in an array`);
      if (!named.has(name.slice(1)) && !named.has(name)) refuseStrays([...named.keys()], sql, name);
      return named.get(name.slice(1)) ?? named.get(name) ?? null;
    });
  }

  /** @param {number} statement @param {number} limit @returns {Steps} */
  * #run(statement, limit) {
    const c = this.#c;
    const columns = Array.from({ length: c._sqlite3_column_count(statement) },
      (_, i) => c.UTF8ToString(c._sqlite3_column_name(statement, i)));
    const rows = [];
    while (this.#check(yield statement) === ROW && rows.length < limit) {
      rows.push(columns.map((_, i) => cellOf(c, statement, i)));
    }
    return { columns, rows, sql: c.UTF8ToString(c._sqlite3_sql(statement)) };
  }

  /** @param {string} path @param {Bytes} bytes */
  writeFile(path, bytes) {
    const { FS } = this.#c;
    const contents = bytesOf(bytes, path);
    const whole = path.startsWith("/") ? path : `${HOME}/${path}`;
    try {
      FS.mkdirTree(whole.slice(0, whole.lastIndexOf("/")));
      // A new inode tells the cache, as the clock may not have moved.
      if (FS.analyzePath(whole).exists) FS.unlink(whole);
      FS.writeFile(whole, contents);
    } catch (cause) {
      throw new Error(`${path}: cannot be written`, { cause });
    }
  }

  close() {
    this.#runtime = undefined;
  }
}
