// The viewer: it reads what the engine has open, and shows every view of what the address chooses.
import { Catalogue, firstOf } from "./catalogue.js";
import { showCauses } from "./causes.js";
import { showChoices } from "./choices.js";
import { showChosen } from "./chosen.js";
import { download, element, fill, make } from "./dom.js";
import { editedQuery, showEditor, startEditor } from "./editor.js";
import { showFilters } from "./filters.js";
import { showGraphs } from "./graphs.js";
import { showHistory } from "./history.js";
import { showHot } from "./hot.js";
import { showInputs } from "./inputs.js";
import { showLabels } from "./labels.js";
import { showLines } from "./lines.js";
import { offerOpening } from "./opening.js";
import { scopeOf } from "./scope.js";
import { go, hashWith, parse, watch } from "./state.js";
import { showSummary } from "./summary.js";
import { showTabs } from "./tabs.js";
import { showTimeline } from "./timeline.js";
import { engine, Slot, stopAll, useEngine } from "./work.js";
/** @import { Engine, Files } from "./engine.js" */

const TITLE_SUFFIX = " · sqlite-pprof";

const catalogue = new Catalogue();
const reading = new Slot(element("views"));
const saving = new Slot(element("save"));

/** The names of the inputs that were added since the catalogue was last read. @type {string[]} */
let added = [];
/** Files are added and removed in the order in which that was asked for, and Stop loses none. */
let changing = Promise.resolve();

// The engine answers in the order of these calls, so what answers a click most directly comes first.
function show() {
  const scope = scopeOf(parse(), catalogue);
  document.title = scope ? `${scope.profile.choice.key}${TITLE_SUFFIX}` : "sqlite-pprof";
  element("views").hidden = element("save").hidden = !scope;
  element("welcome").hidden = !engine.files || engine.inputs.length > 0;
  showInputs(scope, catalogue, (name) => change(async (files) => files.remove(name)));
  if (!scope) return;
  const tab = showTabs(scope.state);
  showChoices(scope, catalogue);
  showFilters(scope);
  showEditor(scope);
  showSummary(scope);
  showHot(scope);
  showChosen(scope);
  showGraphs(scope, tab);
  showLines(scope, tab);
  showLabels(scope, tab);
  showCauses(scope);
  showTimeline(scope);
  showHistory(scope);
}

function readInputs() {
  reading.run(async (signal) => {
    await changing;
    await catalogue.read(signal);
    const first = firstOf(catalogue.within(added));
    // An address that was opened before its files keeps its view.
    const isAwaited = added.length === engine.inputs.length && catalogue.find(parse().profile);
    added = [];
    if (first && !isAwaited) go({ ...parse(""), profile: [first.key] });
    else show();
  });
}

/** @param {(files: Files) => Promise<void>} step */
function change(step) {
  const { files } = engine;
  if (!files) return;
  fill(element("notices"));
  changing = changing.then(() => step(files)).catch(tell);
  readInputs();
}

/** @param {Error} error */
function tell({ message }) {
  element("notices").append(make("li", {}, message));
}

/** The name of the example while it is open. It makes way for the user's own files. @type {string | undefined} */
let example;

/** @param {File[] | Promise<File[]>} opened */
function open(opened) {
  change(async (files) => {
    if (engine.inputs.some(({ name }) => name === example)) await files.remove(String(example));
    example = undefined;
    for (const file of await opened) {
      await files.add(file).then((inputs) => added.push(...inputs.map(({ name }) => name)), tell);
      if (file === files.example) example = added.at(-1);
    }
  });
}

/** @param {Files} files */
function offerFiles(files) {
  document.body.classList.add("has-files");
  offerOpening(open);
  element("example").onclick = () => open([files.example]);
  element("save").onclick = () => saving.run(async () => {
    const name = document.title.replace(TITLE_SUFFIX, "").replace(/[^\w.-]+/g, "-");
    download(`${name}.html`, await files.save(hashWith({ sql: editedQuery() })));
  });
  if (!location.hash && files.savedView) history.replaceState(null, "", hashWith(parse(files.savedView)));
}

/** @param {Engine} given */
export function start(given) {
  useEngine(given);
  if (engine.files) offerFiles(engine.files);
  startEditor(parse().sql);
  history.replaceState(null, "", hashWith({ sql: null }));
  element("notices").after(reading.alert, saving.alert);
  element("stop").onclick = stopAll;
  document.onkeydown = (event) => {
    if (event.key === "Escape") stopAll();
  };
  watch(show);
  if (engine.inputs.length > 0) readInputs();
  else show();
}
