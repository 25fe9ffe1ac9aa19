// The chosen function's lines, with their source.
import { element, fill, make } from "./dom.js";
import { offerPicker } from "./opening.js";
import { exactly, quote } from "./sql.js";
import { go } from "./state.js";
import { View } from "./view.js";
import { engine } from "./work.js";
/** @import { Scope } from "./scope.js" */
/** @import { Row } from "./work.js" */

const view = new View("lines");

/** The files of the folder that the user chose. Each goes to the engine when a function names it. @type {File[]} */
let unsent = [];
/** Counts the times that the engine was given source text. */
let additions = 0;

const baseName = (/** @type {string} */ path) => path.replace(/^.*[/\\]/, "");

offerPicker("source", (files) => {
  unsent = files;
  additions++;
  go({});
});

/** Gives the engine the files that may hold these lines, and tells whether there were any. @param {Row[]} lines */
async function sendSourceOf(lines) {
  const wanted = new Set(lines.map(({ filename }) => baseName(filename)));
  const found = unsent.filter(({ name }) => wanted.has(baseName(name)));
  unsent = unsent.filter((file) => !found.includes(file));
  for (const file of found) await engine.files?.addSourceText(file.name.replace(/^[^/]*\//, ""), file);
  return found.length > 0;
}

/** @param {string} filename @param {Row[]} lines */
function tableOf(filename, lines) {
  const hottest = lines.reduce((most, { weight }) => Math.max(most, weight), 0);
  const rows = lines.map(({ line, flat, cum, weight, text }) => make("tr",
    { style: `--heat: ${weight / hottest || 0}` },
    ...[flat, cum, line].map((cell) => make("td", { className: "number" }, cell ? String(cell) : "")),
    make("td", {}, text)));
  const titles = ["Flat", "Cum", "Line"].map((title) => make("th", { className: "number" }, title));
  return make("div", { className: "rows", tabIndex: 0, role: "region", ariaLabel: filename },
    make("table", {},
      make("thead", {}, make("tr", {}, ...titles, make("th", {}, filename))), make("tbody", {}, ...rows)));
}

/** @param {Scope} scope @param {string} tab */
export function showLines(scope, tab) {
  const { profile, type, state: { function: name } } = scope;
  if (tab !== "lines" || name === null) return view.hide();
  element("source").hidden = !engine.files;
  view.explain(scope.base && "The base is not counted here.");
  // The subquery gives no pattern, and so no rows, where pprof_source would fail for lack of the function.
  const sql = `SELECT filename, line, pprof_humanize(nullif(flat, 0), unit) AS flat,
       pprof_humanize(nullif(cum, 0), unit) AS cum, abs(cum) * 1.0 AS weight, text
FROM pprof_source(
  ${profile.profile},
  (SELECT ${quote(exactly(name))} FROM pprof_functions(${profile.profile}) WHERE name = ${quote(name)}),
  ${quote(type)}, ${quote(engine.sourceFolder)})`;
  view.show({ ...scope, edition: scope.edition + additions }, sql, async (rows) => {
    if (await sendSourceOf(rows)) {
      additions++;
      return go({});
    }
    const lines = rows.filter(({ line }) => line > 0);
    const tables = [...Map.groupBy(lines, ({ filename }) => filename)].map(([file, own]) => tableOf(file, own));
    const advice = engine.files ? "Choose the folder that holds it." : "Start the command in the folder that holds it.";
    fill(view.body,
      lines.length === 0 && make("p", {}, "No sample here has a line number of this function."),
      lines.some(({ text }) => text === null) && make("p", {}, `Its source was not found. ${advice}`),
      ...tables);
  });
}
