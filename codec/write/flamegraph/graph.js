// Ties the rest together, and answers the pointer and the keys.
/* global CONTROLS_HEIGHT, FIRST_FUNCTION, NO_BOX, ROW_HEIGHT, Controls, Finder, Legends, Matches, Outline,
   Painter, Tooltip, View, bottomUp, describe, describeMatches, describeView, html, readData, set, svg, visibleArea */

const ROWS_AT_ONCE = 250; // A taller graph is drawn only around what is visible.
const STEPPED_WIDTH = 3; // Arrow keys pass over boxes of fewer pixels.
const READABLE_WIDTH = 80; // Going to a match zooms until it has this many pixels.
const [MOUSE_SLACK, TOUCH_SLACK] = [2, 8]; // A click may miss a thin match by this many pixels.

class Graph {
  controls = new Controls();
  tooltip = new Tooltip();
  outlines = {
    pointed: new Outline("pprof-pointed"), zoomed: new Outline("pprof-zoom"), chosen: new Outline("pprof-focus"),
  };
  chosen = NO_BOX; // The keys or a tap choose a box.
  clicked = NO_BOX;
  isTouch = false; // This is of the last press.
  /** Where the mouse is, while it is over the boxes. @type {{clientX: number, clientY: number} | null} */
  pointer = null;
  /** @type {Finding | null} */
  finding = null;
  /** @type {Matches | null} */
  matches = null;
  /** The function that the page has asked to have outlined. @type {string | null} */
  markedName = null;
  /** @type {Matches | null} */
  marked = null;
  /** If Enter came before the search's result, this is the direction to go in once it has come. */
  awaitedStep = 0;
  /** Tells whether a scroll or a resize calls for painting. */
  painted = "";

  /** @param {SVGSVGElement} root */
  constructor(root) {
    const part = (/** @type {string} */ name) => /** @type {SVGElement} */ (root.querySelector(`.pprof-${name}`));
    this.root = root;
    this.data = readData(part("data").textContent ?? "");
    this.views = [new View(this.data, false)];
    this.view = this.views[0];
    this.finder = new Finder(this.data.names);
    this.painter = new Painter(this.data, part("boxes"), part("labels"));
    const size = { width: part("plot").dataset.width ?? "100%", height: this.data.calls.rows * ROW_HEIGHT };
    this.surface = /** @type {SVGRectElement} */ (svg("rect", { class: "pprof-surface", ...size }));
    this.beacon = svg("rect", { visibility: "hidden", width: 1, height: CONTROLS_HEIGHT + 3 * ROW_HEIGHT });
    const overlays = [this.outlines.zoomed, this.outlines.chosen, this.controls, this.tooltip];
    part("labels").before(this.outlines.pointed.element);
    part("plot").append(this.surface, this.beacon, ...overlays.map(({ element }) => element));
    part("caption").remove();
    this.controls.bottomUp.hidden = this.data.isReversed;
    new Legends([...root.querySelectorAll(".pprof-legend")], this.data.measure, (measure) => {
      this.painter.measure = measure;
      this.update();
    });
    set(root, { tabindex: 0, role: "application" });
    // A phone lays a document out for a desktop and shrinks it, unless it is told otherwise.
    if (root.parentNode === document) root.append(html("meta", { name: "viewport", content: "width=device-width" }));
    this.listen();
    this.update();
  }

  listen() {
    const { root, surface, controls } = this;
    surface.addEventListener("click", (event) => this.onClick(event));
    surface.addEventListener("pointerdown", ({ pointerType }) => (this.isTouch = pointerType !== "mouse"));
    surface.addEventListener("pointermove", (event) => this.point(event.pointerType === "touch" ? null : event));
    surface.addEventListener("pointerleave", () => this.point(null));
    controls.input.addEventListener("input", () => this.search());
    controls.previous.addEventListener("click", () => this.goToMatch(-1));
    controls.next.addEventListener("click", () => this.goToMatch(1));
    controls.bottomUp.addEventListener("click", () => this.turnRound());
    controls.reset.addEventListener("click", () => this.reset());
    // In a page, the keys are ours only while the focus is.
    /** @type {GlobalEventHandlers} */
    const keyboard = root.parentNode === document ? document : root;
    keyboard.addEventListener("keydown", (event) => {
      if (this.onKey(event)) event.preventDefault();
    });
    root.addEventListener("focusout", ({ relatedTarget }) => {
      if (!root.contains(/** @type {Node | null} */ (relatedTarget))) this.choose(NO_BOX);
    });
    root.addEventListener("pprof-mark", (event) => {
      const name = /** @type {CustomEvent} */ (event).detail;
      if (name === this.markedName) return;
      this.mark(name);
      this.update();
    });
    // The window holds the graph only weakly, so that one which is taken out of the page is freed.
    const follow = Graph.follower(new WeakRef(this));
    document.addEventListener("scroll", follow, { capture: true, passive: true });
    addEventListener("resize", follow);
    new ResizeObserver(follow).observe(surface);
  }

  /** @param {WeakRef<Graph>} graph */
  static follower(graph) {
    return () => graph.deref()?.root.isConnected && graph.deref()?.follow();
  }

  /** From the window's pixels to the plot's. @param {number} x @param {number} y */
  inPlot(x, y) {
    const { left, top } = this.surface.getBoundingClientRect(); // Firefox's matrix may lack the scroll
    const scale = this.surface.getScreenCTM()?.a || 1;
    return { x: (x - left) / scale, y: (y - top) / scale };
  }

  /** @param {Area} area @returns {Area} */
  areaInPlot({ left, top, right, bottom }) {
    const [from, to] = [this.inPlot(left, top), this.inPlot(right, bottom)];
    return { left: from.x, top: from.y, right: to.x, bottom: to.y };
  }

  /** Matches and marked boxes come first, as they are drawn on top. @param {{clientX: number, clientY: number}} at */
  boxAt({ clientX, clientY }) {
    const { x, y } = this.inPlot(clientX, clientY);
    if (y < this.controls.bottom) return NO_BOX;
    const row = Math.floor(y / ROW_HEIGHT);
    for (const matches of [this.matches, this.marked]) {
      const box = matches?.boxNear(x, row, this.isTouch ? TOUCH_SLACK : MOUSE_SLACK) ?? NO_BOX;
      if (box !== NO_BOX) return box;
    }
    return this.view.boxAt(x, row);
  }

  /** @param {number} box */
  nameOf(box) {
    return this.data.names[this.view.nameOf(box)].text;
  }

  // This must follow each change of the zoom, the search or the view.
  update() {
    const { controls, data, view, matches } = this;
    const isZoomed = view.zoom !== NO_BOX;
    const hasMatches = Boolean(matches?.calls.length);
    if (isZoomed) controls.showZoom(this.nameOf(view.zoom), describe(data, view, view.zoom).join("; "));
    else controls.showZoom("", describeView(data, view, hasMatches));
    controls.found.textContent = matches && describeMatches(data, view, matches);
    controls.previous.disabled = controls.next.disabled = !hasMatches;
    controls.reset.disabled = this.views.every(({ zoom }) => zoom === NO_BOX) && !controls.input.value;
    set(controls.bottomUp, { "aria-pressed": String(view.isBottomUp) });
    this.painted = "";
    this.follow();
  }

  // Paints what is visible now, as after a scroll or a resize.
  follow() {
    const { view } = this;
    const visible = this.areaInPlot(visibleArea(this.root));
    view.pixels = Math.round(this.surface.getBBox().width);
    const blockOf = (/** @type {number} */ y) => Math.floor(y / ROW_HEIGHT / ROWS_AT_ONCE);
    const first = Math.max(0, (blockOf(visible.top) - 1) * ROWS_AT_ONCE);
    const last = Math.min(view.calls.rows, (Math.max(0, blockOf(visible.bottom)) + 2) * ROWS_AT_ONCE);
    const wanted = `${view.pixels} ${first} ${last}`;
    if (wanted !== this.painted) {
      this.painted = wanted;
      this.painter.paint(view, this.matches?.values ? this.matches : null, this.marked, first, last);
      this.outlines.zoomed.surround(view, view.zoom);
    }
    this.controls.place(visible, view.pixels, this.data.calls.rows);
    this.explain();
  }

  // Outlines the boxes that are chosen and pointed at, and gives the latter or the former a tooltip.
  explain() {
    const { view, pointer } = this;
    const pointed = pointer ? this.boxAt(pointer) : NO_BOX;
    const chosenArea = this.outlines.chosen.surround(view, this.chosen);
    const pointedArea = this.outlines.pointed.surround(view, pointed);
    const target = pointedArea ?? chosenArea;
    if (!target) return this.tooltip.hide();
    const visible = this.areaInPlot(visibleArea(this.root));
    const graph = this.areaInPlot(this.root.getBoundingClientRect());
    const room = {
      left: Math.max(visible.left, 0), top: Math.max(visible.top, graph.top),
      right: Math.min(visible.right, view.pixels), bottom: Math.min(visible.bottom, graph.bottom),
    };
    if (target.bottom <= room.top || target.top >= room.bottom) return this.tooltip.hide();
    if (pointer && pointedArea) target.left = this.inPlot(pointer.clientX, 0).x + 12;
    const box = pointedArea ? pointed : this.chosen;
    this.tooltip.show(this.nameOf(box), describe(this.data, view, box), target, room);
  }

  /** @param {PointerEvent | null} event */
  point(event) {
    this.pointer = event;
    this.explain();
  }

  /** Scrolls a place into view, clear of the controls. @param {number} x @param {number} row */
  scrollTo(x, row) {
    set(this.beacon, { x, y: (row - 1) * ROW_HEIGHT - CONTROLS_HEIGHT });
    this.beacon.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** @param {number} box */
  choose(box) {
    this.chosen = box;
    const edges = box === NO_BOX ? null : this.view.edgesOf(box);
    if (edges) {
      this.pointer = null;
      this.scrollTo(edges.left, this.view.rowOf(box));
    }
    this.follow();
  }

  /** The first click of a double one has moved the boxes. @param {MouseEvent} event */
  onClick(event) {
    const { view } = this;
    const isFirst = event.detail < 2;
    if (isFirst) this.clicked = this.boxAt(event);
    const box = this.clicked;
    this.chosen = this.isTouch ? box : NO_BOX;
    const zoomsOut = isFirst && box === view.zoom && !this.isTouch;
    if (box !== NO_BOX) view.zoomTo(zoomsOut ? view.parentOf(box) : box);
    this.update();
    if (isFirst && box !== NO_BOX) this.announce(box);
  }

  /** Tells the page which function was chosen. @param {number} box */
  announce(box) {
    const name = this.view.nameOf(box);
    if (name < FIRST_FUNCTION) return;
    this.root.dispatchEvent(new CustomEvent("pprof-choose", { detail: this.data.names[name].exact, bubbles: true }));
  }

  /** @param {string | null} name */
  mark(name) {
    this.markedName = name;
    const isMatch = Uint8Array.from(this.data.names, ({ exact }) => Number(exact === name)).fill(0, 0, FIRST_FUNCTION);
    this.marked = isMatch.includes(1) ? new Matches(this.data, this.view, { isMatch, problem: "" }) : null;
  }

  /** Returns whether the key was ours. @param {KeyboardEvent} event */
  onKey({ key, target, ctrlKey, metaKey, altKey, shiftKey, isComposing }) {
    const { input } = this.controls;
    const isTyping = target === input;
    if (ctrlKey || metaKey ? key === "f" : key === "/" && !isTyping) {
      input.focus({ preventScroll: true });
      input.select();
      input.scrollIntoView({ block: "nearest", inline: "nearest" });
    } else if (ctrlKey || metaKey || altKey || isComposing) {
      return false;
    } else if (key === "Escape") {
      if (!isTyping && !input.value && this.view.zoom === NO_BOX) return false;
      this.goBack(isTyping);
    } else if (key === "Enter" && isTyping) {
      this.goToMatch(shiftKey ? -1 : 1);
    } else if (key === "Enter" && this.chosen !== NO_BOX && !(target instanceof HTMLButtonElement)) {
      this.view.zoomTo(this.chosen);
      this.update();
      this.announce(this.chosen);
    } else if (isTyping ? key === "ArrowDown" || key === "ArrowUp" : key.startsWith("Arrow")) {
      this.root.focus({ preventScroll: true });
      this.choose(this.neighbour(key, shiftKey ? 0 : STEPPED_WIDTH));
    } else {
      return false;
    }
    return true;
  }

  /** @param {string} arrow @param {number} leastWidth */
  neighbour(arrow, leastWidth) {
    const { view, chosen } = this;
    if (chosen === NO_BOX || !view.edgesOf(chosen)) return view.zoom === NO_BOX ? view.boxOf(0) : view.zoom;
    if (arrow === "ArrowUp") return view.rowOf(chosen) > 0 ? view.parentOf(chosen) : chosen;
    if (arrow === "ArrowDown") return view.below(chosen);
    return view.beside(chosen, arrow === "ArrowLeft" ? -1 : 1, leastWidth);
  }

  /** Undoes the last zoom; or the search, if there is none or one is typing. @param {boolean} isTyping */
  goBack(isTyping) {
    this.root.focus({ preventScroll: true });
    if (isTyping || this.view.zoom === NO_BOX) {
      this.controls.input.value = "";
      this.search();
    } else {
      this.view.goBack();
      this.update();
    }
  }

  reset() {
    for (const view of this.views) view.zoomTo(NO_BOX);
    this.goBack(false);
    this.scrollTo(0, 0);
  }

  turnRound() {
    this.views[1] ??= new View(bottomUp(this.data.calls), true);
    this.view = this.views[Number(!this.view.isBottomUp)];
    this.chosen = NO_BOX;
    this.mark(this.markedName);
    this.show(this.finding);
    this.scrollTo(0, this.view.zoom === NO_BOX ? 0 : this.view.rowOf(this.view.zoom));
  }

  search() {
    const query = this.controls.input.value.trim();
    this.finder.stop();
    this.chosen = NO_BOX;
    this.awaitedStep = 0;
    if (!query) return this.show(null);
    this.controls.found.textContent = "Searching\u2026";
    this.finder.find(query, (finding) => {
      this.show(finding);
      if (this.awaitedStep) this.goToMatch(this.awaitedStep);
    });
  }

  /** @param {Finding | null} finding */
  show(finding) {
    this.finding = finding;
    this.matches = finding && new Matches(this.data, this.view, finding);
    this.update();
  }

  /** @param {number} direction */
  goToMatch(direction) {
    this.awaitedStep = this.finder.timer === undefined ? 0 : direction;
    if (this.awaitedStep || !this.matches?.calls.length) return;
    const box = this.matches.step(direction);
    this.view.bringIntoView(box, READABLE_WIDTH);
    this.update();
    this.choose(box);
  }
}

for (const data of document.querySelectorAll(".pprof-flamegraph:not(.pprof-live) > .pprof-data")) {
  const root = /** @type {SVGSVGElement} */ (data.parentNode);
  root.classList.add("pprof-live");
  new Graph(root);
}
