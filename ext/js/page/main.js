// Connects the controls to what they do.
import { fromBase64 } from "../wasm/base64.js";
import { showOverview } from "./overview.js";
import { clearRows, runQuery, showParameters } from "./query.js";
import { choices, element, stop } from "./shell.js";

const picker = element("files", HTMLInputElement);
const ready = element("ready", HTMLSelectElement);
const editor = element("sql", HTMLTextAreaElement);

/** Nothing stays that is about the earlier choice. @param {File[]} [files] */
function show(files = []) {
  stop();
  clearRows();
  showOverview(files);
}

element("example").onclick = () => show([new File([fromBase64(EXAMPLE_PROFILE)], "go-cpu.pb.gz")]);
element("choose").onclick = () => picker.click();
picker.onchange = () => {
  show([...picker.files ?? []]);
  picker.value = ""; // so that the same file can be chosen again
};

/** @param {DragEvent} event */
function drag(event) {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.toggle("dragging", event.type === "dragover" || event.relatedTarget !== null);
  if (event.type === "drop") show([...event.dataTransfer.files]);
}
document.ondragover = document.ondragleave = document.ondrop = drag;

for (const select of Object.values(choices)) select.onchange = () => show();

let ownQuery = editor.value;
ready.append(...Object.keys(READY_QUERIES).map((name) => new Option(name.replaceAll("_", " "), name)));
ready.onchange = () => {
  editor.value = ready.value ? READY_QUERIES[ready.value] : ownQuery;
  showParameters();
};
editor.oninput = () => {
  ownQuery = editor.value;
  ready.value = "";
  showParameters();
};
editor.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) runQuery();
});
element("query").addEventListener("submit", (event) => {
  event.preventDefault();
  runQuery();
});

element("stop").onclick = stop;
document.onkeydown = (event) => {
  if (event.key === "Escape") stop();
};
