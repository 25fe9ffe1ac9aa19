// A flame graph in a sandboxed frame, tied to the page by messages. The frame loads once and is sent each graph:
// to load it anew would flash, and would give the Back button a step.

/** @typedef {{svg?: string, serial?: number, mark: string | null}} Order What the page sends. */
/** @typedef {{drawn?: number, chosen?: string, isEscape?: boolean, files?: File[]}} Report What the frame sends. */

// This runs in the frame, from its own text, so it can use nothing else of this file.
function relay() {
  const report = (/** @type {Report} */ message) => parent.postMessage(message, "*");
  const graph = () => document.querySelector("svg");

  /** @param {string} svg */
  function draw(svg) {
    const hadFocus = document.hasFocus();
    document.body.innerHTML = svg;
    const script = document.createElement("script"); // One that innerHTML adds does not run.
    script.text = document.body.querySelector("script")?.textContent ?? "";
    document.body.append(script);
    scrollTo(0, 0);
    if (hadFocus) graph()?.focus({ preventScroll: true });
  }

  addEventListener("message", (/** @type {MessageEvent<Order>} */ { source, data }) => {
    if (source !== parent) return;
    if (data.svg !== undefined) draw(data.svg);
    graph()?.dispatchEvent(new CustomEvent("pprof-mark", { detail: data.mark }));
    if (data.svg !== undefined) report({ drawn: data.serial });
  });
  addEventListener("pprof-choose", (event) => report({ chosen: /** @type {CustomEvent} */ (event).detail }));
  addEventListener("keydown", ({ key, defaultPrevented, isComposing }) => {
    if (key === "Escape" && !defaultPrevented && !isComposing) report({ isEscape: true });
  });
  for (const type of /** @type {const} */ (["dragover", "drop"])) {
    addEventListener(type, (event) => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      if (type === "drop") report({ files: [...event.dataTransfer.files] });
    });
  }
}

function frameDocument() {
  const script = document.createElement("script");
  script.text = `(${relay})()`;
  const style = "html { color-scheme: light dark } body { margin: 0 } body > svg { display: block }";
  return `<!doctype html><style>${style}</style>${script.outerHTML}`;
}

export class Flame {
  /** It is as tall as the graph, which scrolls if a style limits that. Dropped files make a `drop` event here. */
  element = document.createElement("iframe");
  #svg = "";
  /** Counts the graphs, so that the frame can say which one it has drawn. */
  #serial = 0;
  /** @type {string | null} */
  #mark = null;
  #painted = Promise.resolve();
  /** @type {(() => void)[]} */
  #waiting = [];

  /**
   * `onChoose` gets the function of a box that was clicked, and `onEscape` an Esc that the graph has no use for.
   * @param {{label: string, onChoose: (name: string) => void, onEscape: () => void}} options
   */
  constructor({ label, onChoose, onEscape }) {
    const { element } = this;
    element.title = label;
    element.sandbox.add("allow-scripts");
    element.style.cssText = "display: block; width: 100%; height: 0; border: 0";
    element.srcdoc = frameDocument();
    element.addEventListener("load", () => this.#sendGraph()); // A frame also loads when it is moved.
    addEventListener("message", (/** @type {MessageEvent<Report>} */ { source, data }) => {
      if (!source || source !== element.contentWindow) return;
      if (data.drawn === this.#serial) for (const resolve of this.#waiting.splice(0)) requestAnimationFrame(resolve);
      if (typeof data.chosen === "string") onChoose(data.chosen);
      if (data.isEscape) onEscape();
      if (data.files) this.#drop(data.files);
    });
  }

  /**
   * Resolves when this graph or a later one is painted, for which `element` must be in the page. The graph that is
   * shown already keeps its zoom and search.
   * @param {string} svg A result of pprof_flamegraph. @returns {Promise<void>}
   */
  show(svg) {
    if (svg === this.#svg) return this.#painted;
    this.#svg = svg;
    this.#serial++;
    this.#painted = new Promise((resolve) => this.#waiting.push(() => resolve()));
    this.element.style.height = `${/^<svg[^>]* height="(\d+)"/.exec(svg)?.[1] ?? 0}px`;
    this.#sendGraph();
    return this.#painted;
  }

  get svg() {
    return this.#svg;
  }

  /** Outlines the boxes of one function, in this graph and in later ones. @param {string | null} name */
  mark(name) {
    this.#mark = name;
    this.#send({ mark: name });
  }

  #sendGraph() {
    this.#send({ svg: this.#svg, serial: this.#serial, mark: this.#mark });
  }

  /** A sandboxed frame has no origin to name. @param {Order} order */
  #send(order) {
    this.element.contentWindow?.postMessage(order, "*");
  }

  /** @param {File[]} files */
  #drop(files) {
    const dataTransfer = new DataTransfer();
    for (const file of files) dataTransfer.items.add(file);
    this.element.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }
}
