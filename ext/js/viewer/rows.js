// A query's rows as an HTML table and as CSV. No value is ever read as markup, or as a spreadsheet's formula.
import { button, download, make } from "./dom.js";
import { rowsOf } from "./work.js";
/** @import { Table, Value } from "./engine.js" */

const SHOWN_CHARACTERS = 2000;
// What a spreadsheet would run, which a quantity such as -1.5ms is not. The command has the same rule.
const FORMULA = /^\s*(?![+-][0-9.]+[a-zA-Zµ%]*$)[-+=@]/;
// The columns of our tables and ready queries that are in the row's `unit`.
const AMOUNT = /^(base_|abs_)?(flat|cum|value|total|mean|delta|before|after|growth)(_delta|_low|_high)?$/;
const HUMANIZE = `SELECT pprof_humanize(json_extract(value, '$[0]'), json_extract(value, '$[1]')) AS text
                  FROM json_each(:amounts)`;

/** @param {Value | undefined} value */
const isNumber = (value) => typeof value === "number" || typeof value === "bigint";

/** What our functions make can be told by its start. @param {string | Uint8Array} value */
function suffixOf(value) {
  if (typeof value !== "string") return value[0] === 0x1f && value[1] === 0x8b ? "pb.gz" : "pb";
  return /^(<\?xml|<svg)/.test(value) ? "svg" : value.startsWith("digraph") ? "dot" : "txt";
}

/** @param {Value} value @param {string} column @param {string | undefined} amount is the value with its unit */
function cellOf(value, column, amount) {
  if (value === null) return make("td", { className: "null" }, "NULL");
  if (isNumber(value)) return make("td", { className: "number", title: String(value) }, amount ?? String(value));
  const name = `${/^\w+/.exec(column)?.[0] ?? "value"}.${suffixOf(value)}`;
  if (typeof value !== "string") {
    return make("td", {}, button(`Save ${value.length} bytes`, () => download(name, value.slice())));
  }
  if (value.length <= SHOWN_CHARACTERS) return make("td", {}, value);
  return make("td", {}, button("Save all", () => download(name, value)), ` ${value.slice(0, SHOWN_CHARACTERS)}…`);
}

/**
 * For each cell that is an amount of its row's `unit`, how pprof would print it.
 * @param {Pick<Table, "columns" | "rows">} table @param {AbortSignal} signal
 */
export async function amountsIn({ columns, rows }, signal) {
  const cells = rows.flatMap((row, y) => {
    const unit = row[columns.indexOf("unit")];
    const isAmount = (/** @type {number} */ x) => AMOUNT.test(columns[x]) && Number.isFinite(row[x]);
    return typeof unit === "string" ? [...row.keys()].filter(isAmount).map((x) => ({ x, y, unit })) : [];
  });
  const amounts = JSON.stringify(cells.map(({ x, y, unit }) => [rows[y][x], unit]));
  const texts = cells.length > 0 ? await rowsOf(HUMANIZE, { amounts }, signal) : [];
  return new Map(cells.map(({ x, y }, i) => [`${y},${x}`, String(texts[i].text)]));
}

/** @param {Pick<Table, "columns" | "rows">} table @param {Map<string, string>} amounts */
export function htmlOf({ columns, rows }, amounts) {
  const shown = [...columns.keys()].filter((x) => amounts.size === 0 || columns[x] !== "unit");
  const titles = shown.map((x) => make("th", { className: isNumber(rows[0]?.[x]) ? "number" : "" }, columns[x]));
  const body = rows.map((row, y) => (
    make("tr", {}, ...shown.map((x) => cellOf(row[x], columns[x], amounts.get(`${y},${x}`))))));
  return make("table", {}, make("thead", {}, make("tr", {}, ...titles)), make("tbody", {}, ...body));
}

/** @param {Value} value */
function fieldOf(value) {
  if (value instanceof Uint8Array) return Array.from(value, (byte) => byte.toString(16).padStart(2, "0")).join("");
  if (typeof value !== "string") return String(value ?? "");
  const text = FORMULA.test(value) ? `'${value}` : value;
  return /^$|[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** @param {Table} table */
export function csvOf({ columns, rows }) {
  return [columns, ...rows].map((row) => `${row.map(fieldOf).join(",")}\r\n`).join("");
}
