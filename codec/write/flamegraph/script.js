// Zoom, search and tooltips. All that it knows it reads from the boxes, and it declares nothing
// outside this function. It is embedded in a CDATA section, which two brackets and a ">" would end.
(() => {
  "use strict";
  const SVG = "http://www.w3.org/2000/svg";
  const HTML = "http://www.w3.org/1999/xhtml";
  const OUTLINED_WIDTH = 0.003; // as a fraction of the graph
  const LABELLED_WIDTH = 24; // in pixels
  const PADDING = 4;

  const percent = (fraction) => `${100 * fraction}%`;

  function create(namespace, tag, attributes, ...children) {
    const element = document.createElementNS(namespace, tag);
    for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
    element.append(...children);
    return element;
  }

  // The boxes come depth first, and each starts where its elder sibling ends. Their own x is not
  // exact enough for a deep zoom.
  function readBoxes(layer) {
    const longNames = new Map();
    const path = [{ y: -1, nextX: 0 }];
    return [...layer.children].map((rect) => {
      const title = rect.querySelector("title");
      const [caption, ...details] = title.textContent.split("\n");
      title.remove(); // or the browser would show a second tooltip
      const { name: key, value } = rect.dataset;
      const spelled = rect.querySelector("desc");
      if (spelled) longNames.set(key, spelled.textContent);
      const y = Number(rect.getAttribute("y"));
      const width = parseFloat(rect.getAttribute("width")) / 100;
      while (path.at(-1).y >= y) path.pop();
      const parent = path.at(-1);
      const box = {
        rect, caption, details, y, width,
        x: parent.nextX,
        nextX: parent.nextX,
        shown: { x: parent.nextX, width }, // null while it is zoomed out of view
        parent: y > 0 ? parent : null,
        name: longNames.get(key) ?? caption,
        value: Number(value ?? 0), // none for what only the base has
      };
      parent.nextX += width;
      path.push(box);
      return box;
    });
  }

  // Returns a function that fits a name to a width: it drops the package's folders, then the
  // package, then the end.
  function labelFitter(font) {
    const canvas = document.createElementNS(HTML, "canvas").getContext("2d");
    canvas.font = font;
    return (name, room) => {
      const fits = (text) => canvas.measureText(text).width <= room;
      const short = name.replace(/^[^\s([{<]*\/(?=[^/]*(\.|::))/, "");
      const bare = short.replace(/^([\w$%-]+|\(anonymous namespace\))(\.|::)(?=.{4})/, "");
      const whole = [name, short, bare].find(fits);
      if (whole !== undefined) return whole;
      const letters = [...bare];
      const start = (count) => letters.slice(0, count).join("") + "\u2026";
      let count = 0;
      for (let step = 512; step >= 1; step /= 2) if (fits(start(count + step))) count += step;
      return count > 1 ? start(count) : "";
    };
  }

  // A name matches if it has the query as it is typed or as a regular expression. Case matters only
  // if the query has a capital.
  function matcher(query) {
    const flags = query === query.toLowerCase() ? "i" : "";
    const patterns = [new RegExp(query.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"), flags)];
    try {
      patterns.push(new RegExp(query, flags));
    } catch {
      // Such as "(*conn)", which is only text.
    }
    const known = new Map();
    return (name) => {
      if (!known.has(name)) known.set(name, patterns.some((pattern) => pattern.test(name)));
      return known.get(name);
    };
  }

  class Graph {
    constructor(root) {
      this.root = root;
      this.layer = root.querySelector(".pprof-boxes");
      this.labels = root.querySelector(".pprof-labels");
      this.boxes = readBoxes(this.layer);
      this.boxOf = new Map(this.boxes.map((box) => [box.rect, box]));
      this.fit = labelFitter(`12px ${root.getAttribute("font-family")}`);
      this.focus = null; // the box that is zoomed to
      this.addControls();
      this.listen();
    }

    addControls() {
      this.input = create(HTML, "input", {
        placeholder: "Search", "aria-label": "Search", spellcheck: false,
        title: "Text or a regular expression (press /)",
      });
      this.button = create(HTML, "button", { type: "button", title: "Or press Esc" }, "Reset");
      this.status = create(HTML, "output", {});
      this.controls = create(HTML, "div", { class: "pprof-controls" });
      this.controls.append(this.input, this.button, this.status);
      const frame = create(SVG, "foreignObject", { y: 27, width: "100%", height: 32 }, this.controls);
      this.root.querySelector(".pprof-caption").replaceWith(frame);
      this.tooltip = create(HTML, "div", { class: "pprof-tooltip" });
      this.tooltipFrame = create(SVG, "foreignObject", { "pointer-events": "none" }, this.tooltip);
      this.search();
    }

    listen() {
      const { root, layer } = this;
      layer.addEventListener("click", ({ target }) => {
        const box = this.boxOf.get(target);
        this.zoom(box === this.focus ? box.parent : box);
      });
      layer.addEventListener("pointermove", (event) => this.showTooltip(event));
      layer.addEventListener("pointerleave", () => this.tooltipFrame.remove());
      this.input.addEventListener("input", () => this.search());
      this.button.addEventListener("click", () => this.reset());
      // In a page, the keys are ours only while the focus is.
      root.setAttribute("tabindex", 0);
      const keyboard = root === document.documentElement ? document : root;
      keyboard.addEventListener("keydown", (event) => this.onKey(event));
      new ResizeObserver(() => this.label()).observe(this.controls);
    }

    onKey(event) {
      const isFind = event.key === "f" && (event.ctrlKey || event.metaKey);
      if (event.key === "Escape") this.reset();
      else if (isFind || (event.key === "/" && event.target !== this.input)) this.input.select();
      else if (event.key !== "Enter" || event.target !== this.input) return; // no form is submitted
      event.preventDefault();
    }

    reset() {
      this.input.value = "";
      this.root.focus({ preventScroll: true }); // the button is about to lose it
      this.search();
      this.zoom(null);
    }

    zoom(box) {
      const focus = box?.parent || box?.width < 1 ? box : null;
      if (focus === this.focus) return;
      this.focus = focus;
      this.tooltipFrame.remove();
      this.place();
      this.label();
      this.showState();
    }

    place() {
      const view = this.focus ?? { x: 0, width: 1 };
      const callers = new Set();
      for (let box = this.focus?.parent; box; box = box.parent) callers.add(box);
      for (const box of this.boxes) {
        const { rect, x, width } = box;
        box.isInView = !this.focus || box === this.focus || Boolean(box.parent?.isInView);
        if (box.isInView) box.shown = { x: (x - view.x) / view.width, width: width / view.width };
        else box.shown = callers.has(box) ? { x: 0, width: 1 } : null;
        rect.classList.toggle("pprof-hidden", !box.shown);
        if (!box.shown) continue;
        rect.classList.toggle("pprof-caller", !box.isInView);
        rect.setAttribute("x", percent(box.shown.x));
        rect.setAttribute("width", percent(box.shown.width));
        rect.setAttribute("stroke", box.shown.width < OUTLINED_WIDTH ? "none" : "inherit");
      }
    }

    label() {
      const pixels = this.controls.clientWidth;
      const labels = document.createDocumentFragment();
      const fitted = new Map(); // deep recursion repeats one label thousands of times
      for (const { shown, caption, y } of this.boxes) {
        if (!shown || shown.width * pixels < LABELLED_WIDTH) continue;
        const room = Math.floor(shown.width * pixels - 1.5 * PADDING);
        const key = `${room} ${caption}`;
        if (!fitted.has(key)) fitted.set(key, this.fit(caption, room));
        const text = fitted.get(key);
        labels.append(create(SVG, "text", { x: percent(shown.x), dx: PADDING, y: y + 13 }, text));
      }
      this.labels.replaceChildren(labels);
    }

    // A sample counts once: at the outermost match in its stack.
    search() {
      const query = this.input.value;
      const matches = matcher(query);
      this.matched = { boxes: 0, value: 0 };
      this.layer.classList.toggle("pprof-searching", query !== "");
      for (const box of this.boxes) {
        const isMatch = query !== "" && box.parent !== null && matches(box.name);
        const isCounted = Boolean(box.parent?.isCounted);
        box.isCounted = isCounted || isMatch;
        box.rect.classList.toggle("pprof-match", isMatch);
        if (isMatch) this.matched.boxes++;
        if (isMatch && !isCounted) this.matched.value += box.value;
      }
      this.showState();
    }

    showState() {
      const { boxes, value } = this.matched;
      const share = value && (100 * value) / Number(this.layer.dataset.total);
      const found = boxes > 0 ? `Matched ${share.toFixed(2)}%` : "No match";
      const caveat = this.root.querySelector(".pprof-left-out") ? " in the boxes drawn" : "";
      const hint = this.focus?.details[0] ?? "Click a box to zoom";
      this.status.textContent = this.input.value ? found + caveat : hint;
      this.button.disabled = !this.focus && !this.input.value;
    }

    // Below the pointer if there is room in both the graph and the window, else above it.
    showTooltip({ target, clientX, clientY }) {
      const { caption, details } = this.boxOf.get(target);
      const { tooltip, tooltipFrame: frame } = this;
      const graph = this.root.getBoundingClientRect();
      tooltip.replaceChildren(create(HTML, "b", {}, caption), details.join("\n"));
      frame.setAttribute("width", Math.min(graph.width, 600));
      frame.setAttribute("height", 400);
      this.root.append(frame);
      const { width, height } = tooltip.getBoundingClientRect();
      const fitsBelow = clientY + 18 + height <= Math.min(graph.bottom, window.innerHeight);
      const top = fitsBelow ? clientY + 18 : clientY - 10 - height;
      frame.setAttribute("x", Math.max(0, Math.min(clientX + 10, graph.right - width) - graph.left));
      frame.setAttribute("y", Math.max(0, top - graph.top));
    }
  }

  for (const root of document.querySelectorAll(".pprof-flamegraph:not(.pprof-live)")) {
    if (!root.querySelector(".pprof-boxes")) continue;
    root.classList.add("pprof-live");
    new Graph(root);
  }
})();
