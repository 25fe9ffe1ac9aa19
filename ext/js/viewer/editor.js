// The SQL editor. Each query in its menu is a draft of its own, so that no edit overwrites another.
import { download, element, fill, make } from "./dom.js";
import { showFields, valuesOf } from "./fields.js";
import { amountsIn, csvOf, htmlOf } from "./rows.js";
import { count } from "./words.js";
import { engine, rowsOf, Slot } from "./work.js";
/** @import { Table, Values } from "./engine.js" */
/** @import { Draft } from "./fields.js" */
/** @import { Scope } from "./scope.js" */

const SHOWN_ROWS = 1000;
const SAVED_ROWS = 1_000_000;
const WARNINGS = "SELECT 'Warning: ' || source || ': ' || message || '.' AS text FROM pprof_warnings";

const form = element("query", HTMLFormElement);
const menu = element("ready", HTMLSelectElement);
const editor = element("sql", HTMLTextAreaElement);
const exact = element("exact", HTMLInputElement);
const answer = element("answer");
const running = new Slot(answer);
const saving = new Slot(element("save-csv"));

/** Each draft by its value in the menu, which is "" for the user's own. @type {Map<string, Draft>} */
const drafts = new Map([["", { sql: editor.value, typed: new Map() }]]);
const draft = () => /** @type {Draft} */ (drafts.get(menu.value));

/** @type {Scope} */
let scope;

/** @param {string} key @param {string} sql @param {HTMLElement} group */
function addDraft(key, sql, group) {
  drafts.set(key, { sql, typed: new Map() });
  group.hidden = false;
  group.append(new Option(key.replaceAll("_", " "), key));
}

/** No rows, verdict or error stay under a question that they do not answer. */
function clearAnswer() {
  running.clear();
  saving.clear();
  answer.hidden = true;
}

function showDraft() {
  clearAnswer();
  editor.value = draft().sql;
  showFields(draft(), scope, clearAnswer);
}

/** Saving all the rows takes a second run if only some were fetched. @param {Table} shown @param {Values} values */
function saveRows(shown, values) {
  saving.run(async (signal) => {
    const isWhole = shown.rows.length <= SHOWN_ROWS;
    const table = isWhole ? shown : await engine.query(shown.sql, values, { limit: SAVED_ROWS + 1, signal });
    if (table.rows.length > SAVED_ROWS) throw new Error(`Not saved: there are over ${count(SAVED_ROWS, "row")}.`);
    download("rows.csv", csvOf(table));
  });
}

function runDraft() {
  if (running.isBusy) return;
  clearAnswer();
  const asked = draft();
  running.run(async (signal) => {
    const values = await valuesOf(asked, scope, signal);
    const table = await engine.query(asked.sql, values, { limit: SHOWN_ROWS + 1, signal });
    const shown = { columns: table.columns, rows: table.rows.slice(0, SHOWN_ROWS) };
    const amounts = await amountsIn(shown, signal);
    const warnings = await rowsOf(WARNINGS, {}, signal);
    const size = table.rows.length > SHOWN_ROWS ? `The first ${count(SHOWN_ROWS, "row")}; the CSV has all`
      : count(table.rows.length, "row");
    const showRows = () => fill(element("result"), htmlOf(shown, exact.checked ? new Map() : amounts));
    fill(element("count"), table.columns.length > 0 ? size : "Done");
    fill(element("warnings"), ...warnings.map(({ text }) => make("p", {}, text)));
    showRows();
    exact.onchange = showRows;
    element("save-csv").onclick = () => saveRows(table, values);
    element("exact-label").hidden = amounts.size === 0;
    element("save-csv").hidden = element("result").hidden = table.columns.length === 0;
    answer.hidden = false;
  });
}

/**
 * Keeps the user's own query, if it is given, for as long as the tab lasts; and returns what is kept.
 * @param {string | null} sql
 */
function keepOverReloads(sql) {
  try {
    if (sql !== null) sessionStorage.setItem(location.pathname, sql);
    return sessionStorage.getItem(location.pathname);
  } catch { // A browser may forbid storage.
    return sql;
  }
}

/** @param {string | null} saved The user's own query, from a saved page. */
export function startEditor(saved) {
  draft().sql = editor.value = keepOverReloads(saved) ?? editor.value;
  for (const [name, sql] of Object.entries(engine.readyQueries)) addDraft(name, sql, element("ready-queries"));
  answer.before(running.alert, saving.alert);
  menu.onchange = showDraft;
  editor.oninput = () => {
    draft().sql = editor.value;
    if (menu.value === "") keepOverReloads(editor.value);
    clearAnswer();
    showFields(draft(), scope, clearAnswer);
  };
  editor.onkeydown = (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) runDraft();
  };
  form.onsubmit = (event) => {
    event.preventDefault();
    runDraft();
  };
}

/** @param {Scope} chosen */
export function showEditor(chosen) {
  const choicesOf = (/** @type {Scope | undefined} */ each) => JSON.stringify(each && [
    each.edition, each.values, each.profile.source, each.base?.source, each.history.source,
    draft().sql.includes(":function") && each.state.function,
  ]);
  if (choicesOf(chosen) !== choicesOf(scope)) clearAnswer();
  scope = chosen;
  showFields(draft(), scope, clearAnswer);
}

/**
 * Puts a view's query in the editor, as a new draft unless there is one of that text.
 * @param {string} view @param {string} sql
 */
export function openQuery(view, sql) {
  let key = [...drafts].find(([, each]) => each.sql === sql)?.[0];
  if (key === undefined) {
    const group = element("view-queries");
    key = `${group.childElementCount + 1}. ${view}`;
    addDraft(key, sql, group);
  }
  menu.value = key;
  showDraft();
  editor.focus({ preventScroll: true });
  editor.setSelectionRange(0, 0);
  form.scrollIntoView({ block: "nearest" });
}

export const editedQuery = () => editor.value;
