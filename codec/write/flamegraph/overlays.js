// What lies over the boxes: controls, outlines and the tooltip. Places are in the plot's pixels.
/* global NO_BOX, ROW_HEIGHT, shorten */
/* exported Controls, Legends, Outline, Tooltip, visibleArea */

/** @typedef {{left: number, top: number, right: number, bottom: number}} Area */
/** @typedef {Record<string, string | number>} Attributes */

const CONTROLS_HEIGHT = 56; // flamegraph.c leaves this much room.
const UNCOVERED_ROWS = 5;

/** @template {Element} E @param {E} element @param {Attributes} attributes */
function set(element, attributes) {
  for (const name in attributes) element.setAttribute(name, String(attributes[name]));
  return element;
}

/** @param {string} tag @param {Attributes} attributes @param {(Node | string)[]} children */
function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  element.append(...children);
  return set(element, attributes);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Attributes} attributes @param {(Node | string)[]} children
 */
function html(tag, attributes = {}, ...children) {
  const element = document.createElementNS("http://www.w3.org/1999/xhtml", tag);
  element.append(...children);
  return /** @type {HTMLElementTagNameMap[Tag]} */ (set(element, attributes));
}

/** The part of the window that no scrolling container around `element` hides. @param {Element} element */
function visibleArea(element) {
  const area = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const clips = (/** @type {Element} */ each) => getComputedStyle(each).overflow !== "visible";
  for (let outer = element.parentElement; outer?.parentElement; outer = outer.parentElement) {
    const scrollsWindow = outer === document.body && !clips(outer.parentElement);
    if (!clips(outer) || scrollsWindow) continue;
    const { left, top, right, bottom } = outer.getBoundingClientRect();
    area.left = Math.max(area.left, left + outer.clientLeft);
    area.top = Math.max(area.top, top + outer.clientTop);
    area.right = Math.min(area.right, right - (outer.offsetWidth - outer.clientWidth - outer.clientLeft));
    area.bottom = Math.min(area.bottom, bottom - (outer.offsetHeight - outer.clientHeight - outer.clientTop));
  }
  return area;
}

/** @param {string} name Its class. @param {string} title @param {string} text */
const button = (name, title, text) => html("button", { type: "button", class: `pprof-${name}`, title }, text);

class Controls {
  input = html("input", {
    placeholder: "Search", "aria-label": "Search", spellcheck: "false", autocapitalize: "off",
    title: "Text or a regular expression. Press / to come here, and Enter for the next match.",
  });
  previous = set(button("previous", "Previous match (Shift-Enter)", "\u2039"), { "aria-label": "Previous match" });
  next = set(button("next", "Next match (Enter)", "\u203a"), { "aria-label": "Next match" });
  bottomUp = button("bottom-up", "Start from the functions that do the work, by their self values", "Bottom-up");
  reset = button("reset", "Clear the zoom and the search", "Reset");
  buttons = html("div", { class: "pprof-buttons" }, this.previous, this.next, this.bottomUp, this.reset);
  found = html("output");
  zoomed = html("div", { class: "pprof-zoomed" });
  bar = html("div", { class: "pprof-controls" }, this.input, this.buttons, this.found, this.zoomed);
  element = svg("foreignObject", { height: CONTROLS_HEIGHT }, this.bar);
  bottom = 0;

  /**
   * Above the boxes, or at the top of what is visible of them until only the last few rows are.
   * @param {Area} visible @param {number} pixels @param {number} rows
   */
  place({ left, top, right }, pixels, rows) {
    const x = Math.max(0, Math.round(left));
    const width = Math.max(0, Math.min(pixels, right) - x);
    this.bottom = Math.max(0, Math.min(Math.floor(top) + CONTROLS_HEIGHT, (rows - UNCOVERED_ROWS) * ROW_HEIGHT));
    set(this.element, { x, y: this.bottom - CONTROLS_HEIGHT, width });
    this.bar.classList.toggle("pprof-narrow", width < 700);
  }

  /** @param {string} name @param {string} details */
  showZoom(name, details) {
    this.zoomed.replaceChildren(html("b", {}, shorten(name, 1000)), html("span", {}, details));
  }
}

// Makes each of a comparison's legends a button that chooses its measure.
class Legends {
  /** @param {Element[]} legends From `first` on. @param {number} first @param {(measure: number) => void} onChoose */
  constructor(legends, first, onChoose) {
    this.lines = legends.map((legend, i) => {
      const measure = (first + i) % legends.length;
      const title = `Colour by ${["the change in share", "the absolute change"][measure]}`;
      const choice = button("measure", title, "");
      choice.addEventListener("click", () => {
        this.select(measure);
        onChoose(measure);
      });
      const y = Number(legend.querySelector("text")?.getAttribute("y")) - 14;
      legend.after(svg("foreignObject", { y, width: 340, height: 20 }, set(choice, { "aria-label": title })));
      set(legend, { display: "inline", transform: "translate(20 0)" });
      return { measure, legend, choice };
    });
    this.select(first);
  }

  /** @param {number} chosen */
  select(chosen) {
    for (const { measure, legend, choice } of this.lines) {
      set(choice, { "aria-pressed": String(measure === chosen) });
      legend.classList.toggle("pprof-unused", measure !== chosen);
    }
  }
}

class Outline {
  /** @param {string} name Its class. */
  constructor(name) {
    this.element = svg("rect", { class: name, height: ROW_HEIGHT - 1, display: "none" });
  }

  /** Returns the box's area, or null if it is not in view. @param {View} view @param {number} box */
  surround(view, box) {
    const edges = box === NO_BOX ? null : view.edgesOf(box);
    set(this.element, { display: edges ? "inline" : "none" });
    if (!edges) return null;
    const top = view.rowOf(box) * ROW_HEIGHT;
    set(this.element, { x: edges.left, y: top, width: Math.max(edges.right - edges.left - 1, 2) });
    return { ...edges, top, bottom: top + ROW_HEIGHT };
  }
}

class Tooltip {
  text = html("div", { class: "pprof-tooltip", role: "status" });
  element = svg("foreignObject", { "pointer-events": "none", height: 1 }, this.text);

  hide() {
    this.text.replaceChildren();
  }

  /**
   * Below `target` if it fits `room` there, else above it.
   * @param {string} name @param {string[]} lines @param {Area} target @param {Area} room
   */
  show(name, lines, target, room) {
    const { text, element } = this;
    set(element, { width: Math.max(0, Math.min(room.right - room.left, 600)) });
    for (const length of [2000, 500, 100]) {
      text.replaceChildren(html("b", {}, shorten(name, length)), lines.join("\n"));
      if (text.offsetHeight <= room.bottom - room.top) break;
    }
    const { offsetWidth: width, offsetHeight: height } = text;
    const below = target.bottom + 4;
    set(element, {
      x: Math.max(room.left, Math.min(target.left, room.right - width - 1)),
      y: Math.max(room.top, below + height <= room.bottom ? below : target.top - 4 - height),
      height,
    });
  }
}
