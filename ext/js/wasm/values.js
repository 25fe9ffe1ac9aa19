// Values between JavaScript and a statement.
/** @import { Runtime } from "emscripten-module" */
/** @import { Bytes, Parameter, Value } from "../package/wasm.js" */

const [INTEGER, FLOAT, TEXT, BLOB] = [1, 2, 3, 4];
const STATIC = 0;
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** Unlike instanceof, this knows the objects of another frame. @param {unknown} value */
const kindOf = (value) => Object.prototype.toString.call(value).slice("[object ".length, -1);

/** @param {Bytes} value @param {string} what */
export function bytesOf(value, what) {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  if (kindOf(value) === "ArrayBuffer") return new Uint8Array(value);
  throw new TypeError(`${what} cannot be of type ${kindOf(value)}; give bytes as a Uint8Array or an ArrayBuffer`);
}

/** Copies in WebAssembly's memory, which are freed together. */
export class Copies {
  /** @type {number[]} */
  #pointers = [];

  /** @param {Runtime} c */
  constructor(c) {
    this.c = c;
  }

  /** The address of a copy, which ends in a NUL. @param {Uint8Array} bytes */
  ofBytes(bytes) {
    const pointer = bytes.length < 2 ** 31 ? this.c._malloc(bytes.length + 1) : 0;
    if (!pointer) throw new Error("out of memory");
    this.#pointers.push(pointer);
    this.c.HEAPU8.set(bytes, pointer);
    this.c.HEAPU8[pointer + bytes.length] = 0;
    return pointer;
  }

  /** @param {string} text */
  ofText(text) {
    return this.ofBytes(encoder.encode(text));
  }

  free() {
    for (const pointer of this.#pointers.splice(0)) this.c._free(pointer);
  }
}

/**
 * Gives SQLite's result code. The copies must outlive the statement.
 * @param {Copies} copies @param {number} statement @param {number} index @param {Parameter} value
 * @returns {number}
 */
export function bind(copies, statement, index, value) {
  const { c } = copies;
  if (value === null) return 0;
  if (typeof value === "number" && !Number.isSafeInteger(value)) return c._sqlite3_bind_double(statement, index, value);
  if (typeof value === "number" || typeof value === "boolean" || typeof value === "bigint") {
    const integer = BigInt(value);
    if (BigInt.asIntN(64, integer) !== integer) throw new RangeError(`parameter ${index} does not fit in 64 bits`);
    return c._sqlite3_bind_int64(statement, index, integer);
  }
  const bytes = typeof value === "string" ? encoder.encode(value) : bytesOf(value, `parameter ${index}`);
  const bindBytes = typeof value === "string" ? c._sqlite3_bind_text : c._sqlite3_bind_blob;
  return bindBytes(statement, index, copies.ofBytes(bytes), bytes.length, STATIC);
}

/** @param {Runtime} c @param {number} statement @param {number} column @returns {Value} */
export function cellOf(c, statement, column) {
  const type = c._sqlite3_column_type(statement, column);
  if (type === FLOAT) return c._sqlite3_column_double(statement, column);
  if (type === INTEGER) {
    const integer = BigInt(c._sqlite3_column_int64(statement, column));
    return Number.isSafeInteger(Number(integer)) ? Number(integer) : integer;
  }
  if (type !== TEXT && type !== BLOB) return null;
  const size = c._sqlite3_column_bytes(statement, column);
  const start = c._sqlite3_column_blob(statement, column);
  if (size > 0 && !start) throw new Error("out of memory");
  return type === TEXT ? decoder.decode(c.HEAPU8.subarray(start, start + size)) : c.HEAPU8.slice(start, start + size);
}
