// A file that the page keeps, and what is told from its bytes.
/** @import { Input } from "../viewer/engine.js" */

/**
 * @typedef {object} Kept
 * @property {string} name
 * @property {string} path Where SQL finds it.
 * @property {Uint8Array<ArrayBuffer>} bytes A copy, which no change on the disk can spoil.
 * @property {Input[]} inputs Source text has none.
 * @property {string} [schema] The name under which a database is attached.
 */

export const SOURCE_FOLDER = "/source";

const [WRITE_VERSION, READ_VERSION] = [18, 19]; // These are offsets in a database's header.
const [ROLLBACK_JOURNAL, WAL] = [1, 2];

/** @param {Uint8Array} bytes @param {string} magic */
const startsWith = (bytes, magic) => String.fromCharCode(...bytes.subarray(0, magic.length)) === magic;

/** @param {Uint8Array} bytes */
export const isDatabase = (bytes) => startsWith(bytes, "SQLite format 3\0");

/** @param {Uint8Array} bytes */
export const isWriteAheadLog = (bytes) => startsWith(bytes, "7\x7f\x06\x82") || startsWith(bytes, "7\x7f\x06\x83");

/** @param {Uint8Array} a @param {Uint8Array} b */
export const areSame = (a, b) => a.length === b.length && a.every((byte, i) => byte === b[i]);

/** A database is taken out of WAL mode, which this SQLite lacks. @param {string} name @param {Blob} file */
export async function bytesOf(name, file) {
  const bytes = new Uint8Array(await file.arrayBuffer().catch((cause) => {
    throw new Error(`${name}: cannot be read; for a folder, give the files in it`, { cause });
  }));
  if (isDatabase(bytes) && bytes[READ_VERSION] === WAL) bytes[WRITE_VERSION] = bytes[READ_VERSION] = ROLLBACK_JOURNAL;
  return bytes;
}
