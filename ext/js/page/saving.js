// The page as one file with its files and its view in it. They are JSON, in elements that no browser runs.
import { fromBase64, toBase64 } from "../wasm/base64.js";
/** @import { Kept } from "./kept.js" */

/** Without "<", no text can end the element. @param {string} kind @param {unknown} value */
const elementOf = (kind, value) => (
  `<script type="application/json" class="${kind}">${JSON.stringify(value).replaceAll("<", "\\u003c")}</script>`);

/** Takes the elements out of the document, and gives their values. @param {string} kind */
function take(kind) {
  return Array.from(document.querySelectorAll(`script.${kind}`), (element) => {
    element.remove();
    return JSON.parse(element.textContent ?? "");
  });
}

function unpack() {
  /** @type {string} */
  const view = take("saved-view")[0] ?? "";
  /** @type {Kept[]} */
  const files = take("saved-file").map((file) => ({ ...file, bytes: fromBase64(file.bytes) }));
  const blank = `<!doctype html>\n${document.documentElement.outerHTML}`;
  const middle = blank.indexOf("</head>");

  /** @param {Kept[]} kept @param {string} newView */
  async function pack(kept, newView) {
    const parts = [elementOf("saved-view", newView)];
    for (const file of kept) {
      const bytes = await toBase64(file.bytes).catch(({ message }) => {
        throw new Error(`${file.name}: ${message}`);
      });
      parts.push(elementOf("saved-file", { ...file, bytes }));
    }
    return new Blob([blank.slice(0, middle), ...parts, blank.slice(middle)], { type: "text/html" });
  }

  return { view, files, pack };
}

/** What this page was saved with, and the way to save it again. The document must not have been changed yet. */
export const saved = unpack();
