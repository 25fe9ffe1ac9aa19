// The fields for a query's parameters, and the names that each offers.
import { element, fill, make } from "./dom.js";
import { quote } from "./sql.js";
import { rowsOf, Slot } from "./work.js";
/** @import { Values } from "./engine.js" */
/** @import { Scope } from "./scope.js" */

/** A query, and what was typed for its parameters. @typedef {{ sql: string, typed: Map<string, string> }} Draft */

// Only the last alternative is a parameter; the others pass over comments and quotes.
const PARAMETER = /--.*|\/\*[^]*?\*\/|'[^']*'|"[^"]*"|:(\w+)/g;
const CHOICES = ["profile", "base", "sample_type"];
const MOST_NAMES = 2000;

// Its errors are not shown, since the views tell of a profile that does not load.
const suggesting = new Slot(make("span"));

/** The parameters that are not chosen above. @param {string} sql */
function fieldNames(sql) {
  const names = Array.from(sql.matchAll(PARAMETER), ([, name]) => name);
  return [...new Set(names)].filter((name) => name && !CHOICES.includes(name));
}

/** SQL for the values that suit a field, if they can be listed. @param {string} name @param {Scope} scope */
function suggestionsFor(name, { profile, type }) {
  if (name === "function" || name === "pattern") {
    return `SELECT name FROM pprof_top(${profile.readable}, ${quote(type)})
            ORDER BY abs(cum) DESC LIMIT ${MOST_NAMES}`;
  }
  if (name === "key") return `SELECT DISTINCT key AS name FROM pprof_tags(${profile.readable})`;
  if (name === "measure") return "SELECT column1 AS name FROM (VALUES ('cum'), ('flat'), ('cum_pct'), ('flat_pct'))";
  return name.endsWith("_type") ? `SELECT type AS name FROM pprof_sample_types(${profile.source})` : null;
}

/** @param {HTMLInputElement} input @param {string} name @param {Scope} scope */
function offerSuggestions(input, name, scope) {
  const sql = suggestionsFor(name, scope);
  if (!sql) return;
  const list = make("datalist", { id: `names-of-${name}` });
  input.setAttribute("list", list.id);
  input.onfocus = () => list.hasChildNodes() || suggesting.run(async (signal) => {
    const rows = await rowsOf(sql, scope.values, signal);
    fill(list, ...rows.map((row) => make("option", { value: row.name })));
  });
  input.after(list);
}

/** @param {Draft} draft @param {Scope} scope @param {() => void} onEdit */
export function showFields({ sql, typed }, scope, onEdit) {
  fill(element("fields"), ...fieldNames(sql).map((name) => {
    const [, need = "", about] = new RegExp(`^-- :${name} +(required|optional) +(.*)`, "m").exec(sql) ?? [];
    const unset = new Map([["function", scope.state.function], ["files", "the chosen runs"]]).get(name);
    const input = make("input", {
      name: `:${name}`, value: typed.get(name) ?? "", placeholder: unset ?? need, title: about ?? "",
      spellcheck: false, autocapitalize: "off",
    });
    input.oninput = () => {
      typed.set(name, input.value);
      onEdit();
    };
    const label = make("label", {}, input.name, input);
    offerSuggestions(input, name, scope);
    return label;
  }));
}

/**
 * As in the shell, what looks like a number is one; but a name such as 1.10 stays whole.
 * @param {string} name @param {string} text
 */
function valueOf(name, text) {
  if (["function", "pattern", "key"].includes(name)) return text;
  if (/^-?(0|[1-9]\d{0,17})$/.test(text)) return BigInt(text);
  return /^-?\d*\.\d+$/.test(text) ? Number(text) : text;
}

/** @param {Draft} draft @param {Scope} scope @param {AbortSignal} signal @returns {Promise<Values>} */
export async function valuesOf({ sql, typed }, scope, signal) {
  // The list of a store's runs is itself a query.
  const sides = Object.entries({ profile: scope.profile, base: scope.base, files: scope.history });
  const lists = sides.map(([name, side]) => `${side && sql.includes(`:${name}`) ? side.source : "NULL"} AS ${name}`);
  const [chosen] = await rowsOf(`SELECT ${lists}`, scope.values, signal);
  const given = [...typed].filter(([, text]) => text !== "").map(([name, text]) => [name, valueOf(name, text)]);
  return { ...scope.values, ...chosen, function: scope.state.function, ...Object.fromEntries(given) };
}
