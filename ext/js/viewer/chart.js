// Lanes of bars over one axis of time, on which a drag or the keys choose a span.
import { arrowKeys, button, fill, make } from "./dom.js";
/** @import { Span } from "./state.js" */
/** @import { View } from "./view.js" */

/**
 * @typedef {object} Lane
 * @property {Node | string} title
 * @property {number[]} values One for each slot.
 * @property {number[]} [parts] How much of each value is highlighted.
 * @property {number} top The value that fills the lane's height.
 * @property {(slot: number) => string} describe
 *
 * @typedef {object} Plot
 * @property {number} slots
 * @property {Lane[]} lanes
 * @property {string | null} highlighted What their parts are of.
 * @property {(slot: number) => number} timeAt When a slot starts, in any unit.
 * @property {(time: number) => number} slotAt The reverse, which may be a fraction.
 * @property {(time: number) => string} spell
 * @property {(times: Span, isBase: boolean) => void} onChoose
 */

const SVG = "http://www.w3.org/2000/svg";
const ZOOM_BUTTON = { className: "quiet", name: "zoom" }; // With one name, each takes the focus over from the other.

/** @param {number[]} values */
export const largest = (values) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);

/** @param {Lane} lane @param {number} slots */
function barsOf({ values, parts = [], top }, slots) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("viewBox", `0 -100 ${slots} 100`);
  svg.setAttribute("preserveAspectRatio", "none");
  const width = slots > 125 ? 1 : 0.9; // Narrow bars touch, or the gaps would shimmer.
  for (const series of [values, parts]) {
    const bars = series.map((value, slot) => (value ? `M${slot} 0v${-100 * Math.abs(value) / top}h${width}V0z` : ""));
    svg.appendChild(document.createElementNS(SVG, "path")).setAttribute("d", bars.join(""));
  }
  return svg;
}

/** Up to five slots, a round number apart, with room for a label after the last. @param {number} slots */
function ticksOf(slots) {
  const power = 10 ** Math.max(0, Math.floor(Math.log10(slots / 5)));
  const step = power * Number([1, 2, 5, 10].find((factor) => 5 * factor * power >= slots));
  return [0, 1, 2, 3, 4].map((i) => i * step).filter((slot) => slot < 0.87 * slots);
}

export class Chart {
  /** @type {Plot} */
  #plot = { slots: 1, lanes: [], highlighted: null, timeAt: Number, slotAt: Number, spell: String, onChoose() {} };
  /** @type {[Span | null, Span | null]} */
  #selected = [null, null];
  /** The slot at which the present choice began, and the one that it has reached. */
  #anchor = 0;
  #cursor = 0;
  #isDragging = false;

  #lanes = make("div", { className: "lanes" });
  #bands = { chosen: make("div"), base: make("div"), pending: make("div") };
  #axis = make("div", { className: "axis" });
  #readout = make("p", { className: "readout", ariaLive: "polite" });
  #surface = make("div", { className: "surface", tabIndex: 0, role: "application" });
  #forBase = button("Choose a base", () => this.#setForBase(this.#forBase.ariaPressed !== "true"), {
    className: "quiet", ariaPressed: "false", title: "The next drag chooses what to compare with, as Shift-drag does",
  });
  #zoom = make("span");
  #legend = make("span", { className: "legend when-fresh" });
  marks = make("div", { className: "marks" });

  /** @param {View} view @param {string} label */
  constructor(view, label) {
    const surface = this.#surface;
    for (const [name, band] of Object.entries(this.#bands)) Object.assign(band, { className: name, hidden: true });
    surface.ariaLabel = `${label}. Arrow keys move, and with Shift they extend; Enter chooses, and Shift-Enter a base.`;
    surface.append(...Object.values(this.#bands));
    surface.onpointerdown = (event) => this.#press(event);
    surface.onpointermove = (event) => this.#point(event);
    surface.onpointerup = (event) => this.#isDragging && this.#commit(event.shiftKey);
    surface.onpointercancel = surface.onpointerleave = surface.onblur = () => this.#cancel();
    surface.onkeydown = (event) => this.#onKey(event);
    arrowKeys(this.#lanes, "button");
    view.showSql.before(this.#legend, this.#forBase, this.#zoom);
    view.body.append(this.marks,
      make("div", { className: "scroller" }, make("div", { className: "plot" }, this.#lanes, surface)),
      this.#axis, this.#readout);
    this.#cancel();
  }

  /** @param {Plot} plot */
  draw(plot) {
    const { slots, lanes, highlighted, timeAt, spell } = this.#plot = plot;
    this.#anchor = this.#cursor = Math.min(this.#cursor, slots - 1);
    fill(this.#lanes, ...lanes.map((lane) => make("div", {}, make("span", {}, lane.title), barsOf(lane, slots))));
    fill(this.#axis, ...ticksOf(slots).map((slot) => (
      make("span", { style: `left: ${this.#percentAt(slot)}` }, spell(timeAt(slot))))));
    fill(this.#legend, highlighted);
    this.select(...this.#selected);
  }

  /** Shows what is chosen, on this plot and on later ones. @param {Span | null} chosen @param {Span | null} base */
  select(chosen, base) {
    const { slotAt } = this.#plot;
    this.#selected = [chosen, base];
    this.#place(this.#bands.chosen, chosen && [slotAt(chosen[0]), slotAt(chosen[1])]);
    this.#place(this.#bands.base, base && [slotAt(base[0]), slotAt(base[1])]);
  }

  /**
   * Offers to zoom in to what is chosen, and out again.
   * @param {Span | null} chosen @param {Span | null} zoomed @param {(zoom: Span | null) => void} onZoom
   */
  offerZoom(chosen, zoomed, onZoom) {
    fill(this.#zoom,
      chosen && String(chosen) !== String(zoomed) && button("Zoom in", () => onZoom(chosen), ZOOM_BUTTON),
      zoomed && button("Zoom out", () => onZoom(null), ZOOM_BUTTON));
  }

  /** @param {number} slot */
  #percentAt(slot) {
    return `${100 * Math.max(0, Math.min(1, slot / this.#plot.slots))}%`;
  }

  /** @param {HTMLElement} band @param {Span | null} span */
  #place(band, span) {
    band.hidden = !span || span[1] <= 0 || span[0] >= this.#plot.slots;
    if (span) band.style.inset = `0 ${this.#percentAt(this.#plot.slots - span[1])} 0 ${this.#percentAt(span[0])}`;
  }

  /** @returns {Span} */
  get #pending() {
    return [Math.min(this.#anchor, this.#cursor), Math.max(this.#anchor, this.#cursor) + 1];
  }

  /** @param {number} slot @param {boolean} isExtending @param {number} lane */
  #moveTo(slot, isExtending, lane = 0) {
    const { slots, lanes, timeAt, spell } = this.#plot;
    this.#cursor = Math.max(0, Math.min(slots - 1, slot));
    if (!isExtending) this.#anchor = this.#cursor;
    this.#place(this.#bands.pending, this.#pending);
    const isOne = this.#anchor === this.#cursor;
    const span = this.#pending.map(timeAt).map(spell).join(" to ");
    fill(this.#readout, isOne ? lanes[lane]?.describe(this.#cursor) : span);
  }

  /** @param {PointerEvent} event */
  #point({ clientX, clientY }) {
    const { left, width } = this.#surface.getBoundingClientRect();
    const lane = [...this.#lanes.children].findIndex((each) => clientY < each.getBoundingClientRect().bottom);
    this.#moveTo(Math.floor((clientX - left) / width * this.#plot.slots), this.#isDragging, Math.max(0, lane));
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (event.button !== 0) return;
    this.#point(event);
    this.#isDragging = true;
    this.#surface.setPointerCapture(event.pointerId);
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { slots } = this.#plot;
    const page = Math.ceil(slots / 10);
    const step = { ArrowLeft: -1, ArrowRight: 1, PageUp: -page, PageDown: page, Home: -slots, End: slots }[event.key];
    if (event.key === "Escape") this.#cancel();
    if (event.altKey || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    if (step) this.#moveTo(this.#cursor + step, event.shiftKey);
    else this.#commit(event.shiftKey);
  }

  /** @param {boolean} isForBase */
  #setForBase(isForBase) {
    this.#forBase.ariaPressed = String(isForBase);
  }

  /** @param {boolean} hasShift */
  #commit(hasShift) {
    const isBase = hasShift || this.#forBase.ariaPressed === "true";
    this.#setForBase(false);
    this.#cancel();
    const [from, to] = this.#pending.map(this.#plot.timeAt);
    this.#plot.onChoose([from, to], isBase);
  }

  #cancel() {
    this.#isDragging = false;
    this.#bands.pending.hidden = true;
    fill(this.#readout, "Drag to narrow every view; Shift-drag to choose what to compare it with.");
  }
}
