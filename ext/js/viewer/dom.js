// Making and finding elements. Text only ever becomes a text node, so no name is read as markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {HTMLElement} [T=HTMLElement]
 * @param {string} id @param {new () => T} [type] @returns {T}
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof (type ?? HTMLElement))) throw new TypeError(`the page has no such #${id}`);
  return /** @type {T} */ (found);
}

/** @param {Child[]} children */
const present = (children) => children.flatMap((child) => (child ? [child] : []));

/**
 * A new element. `style` is CSS text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<Omit<HTMLElementTagNameMap[Tag], "style">> & {style?: string}} properties
 * @param {Child[]} children @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties);
  made.append(...present(children));
  return made;
}

/** @param {string} text @param {() => void} onclick @param {Partial<Omit<HTMLButtonElement, "style">>} properties */
export function button(text, onclick, properties = {}) {
  return make("button", { type: "button", onclick, ...properties }, text);
}

/**
 * Replaces the children. If one had the focus, the new one of the same `name` gets it.
 * @param {HTMLElement} parent @param {Child[]} children
 */
export function fill(parent, ...children) {
  const focused = parent.contains(document.activeElement) && document.activeElement?.getAttribute("name");
  parent.replaceChildren(...present(children));
  const heir = focused && parent.querySelector(`[name="${CSS.escape(focused)}"]`);
  if (heir instanceof HTMLElement) heir.focus({ preventScroll: true });
}

/**
 * Makes a long list of buttons one stop for Tab, within which two arrow keys move.
 * @param {HTMLElement} list @param {string} selector
 */
export function arrowKeys(list, selector, back = "ArrowUp", forward = "ArrowDown") {
  const items = () => /** @type {HTMLElement[]} */ ([...list.querySelectorAll(selector)]);
  list.addEventListener("keydown", (event) => {
    const all = items();
    const at = all.findIndex((item) => item === event.target);
    const next = { [back]: at - 1, [forward]: at + 1, Home: 0, End: all.length - 1 }[event.key];
    if (at < 0 || next === undefined) return;
    event.preventDefault();
    all[next]?.focus();
  });
  list.addEventListener("focusin", ({ target }) => {
    const all = items();
    if (all.some((item) => item === target)) for (const item of all) item.tabIndex = item === target ? 0 : -1;
  });
}

/** @param {string} name @param {BlobPart} contents */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  make("a", { download: name, href }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
