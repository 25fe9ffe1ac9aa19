// SQL values in JSON. sqlite_pprof/_view/wire.py describes the form.
import { fromBase64 } from "../wasm/base64.js";
/** @import { Table, Values } from "../viewer/engine.js" */

/** @param {Values[string]} value */
function wireOf(value) {
  if (typeof value === "bigint") return { integer: String(value) };
  return typeof value === "number" && !Number.isSafeInteger(value) ? { real: String(value) } : value;
}

/** @param {string} sql @param {Values} values @param {number} limit */
export const writeQuery = (sql, values, limit) => JSON.stringify({
  sql,
  values: Object.fromEntries(Object.entries(values).map(([name, value]) => [name, wireOf(value)])),
  limit: Number.isFinite(limit) ? limit : null,
});

/** @param {any} cell */
function valueOf(cell) {
  if (cell === null || typeof cell !== "object") return cell;
  if ("blob" in cell) return fromBase64(cell.blob);
  return "integer" in cell ? BigInt(cell.integer) : Number(cell.real);
}

/** @param {string} text @returns {Table} */
export function readTable(text) {
  /** @type {Table} */
  const table = JSON.parse(text);
  return { ...table, rows: table.rows.map((row) => row.map(valueOf)) };
}
