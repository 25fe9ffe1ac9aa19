// Draws the boxes that can be seen, as one path for each colour, and their labels.
/* global CUT_NAME, NO_BOX, changeOf, shorten, svg, html */
/* exported Painter */

const ROW_HEIGHT = 18;
const [NEUTRAL, BLUE, RED] = [0xe4e4e7, 0x6fabf7, 0xf7766a];
const MATCH_COLOUR = "#e879f9";
const SPACED_WIDTH = 4; // This and the next two are in pixels.
const LABELLED_WIDTH = 24;
const PADDING = 4;

/** From blue at -1 to red at 1, as in colour.c. @param {number} change */
function changeColour(change) {
  const strength = Math.round(255 * Math.sqrt(Math.min(Math.abs(change), 1)));
  let colour = 0;
  for (let shift = 0; shift < 24; shift += 8) {
    const from = (NEUTRAL >> shift) & 0xff;
    const to = ((change < 0 ? BLUE : RED) >> shift) & 0xff;
    colour |= ((from * (255 - strength) + to * strength) / 255) << shift;
  }
  return `#${colour.toString(16)}`;
}

// Gathers boxes, each row's from left to right, and joins those of one colour that touch.
class Brush {
  /** By row. @type {Map<number, {fill: string, left: number, right: number}>} */
  stretches = new Map();
  /** By colour. @type {Map<string, string>} */
  outlines = new Map();

  /** @param {string} fill @param {number} row @param {number} left @param {number} right */
  add(fill, row, left, right) {
    const last = this.stretches.get(row);
    if (last?.fill === fill && left <= last.right) {
      last.right = Math.max(last.right, right);
    } else {
      this.flush(row);
      this.stretches.set(row, { fill, left, right });
    }
  }

  /** @param {number} row */
  flush(row) {
    const stretch = this.stretches.get(row);
    if (!stretch) return;
    const { fill, left, right } = stretch;
    const outline = `M${left} ${row * ROW_HEIGHT}H${right}v${ROW_HEIGHT - 1}H${left}z`;
    this.outlines.set(fill, (this.outlines.get(fill) ?? "") + outline);
  }

  finish() {
    for (const row of this.stretches.keys()) this.flush(row);
    return [...this.outlines].map(([fill, d]) => svg("path", { fill, d }));
  }
}

class Painter {
  /** The pixels that texts take. @type {Map<string, number>} */
  measured = new Map();

  /** @param {Data} data @param {Element} boxes @param {Element} labels */
  constructor(data, boxes, labels) {
    this.data = data;
    this.measure = data.measure;
    this.boxes = boxes;
    this.labels = labels;
    this.outlines = svg("g", { class: "pprof-marked" });
    boxes.replaceChildren(); // Else the first measurement would lay out all that the markup has.
    labels.replaceChildren();
    labels.before(this.outlines);
    this.ruler = /** @type {CanvasRenderingContext2D} */ (html("canvas").getContext("2d"));
    this.ruler.font = "12px Helvetica, Arial, sans-serif";
  }

  /** @param {View} view @param {number} box */
  colourOf(view, box) {
    const { names, sides, isDifference, strongestChanges } = this.data;
    const call = view.callOf(box);
    const name = view.nameOf(box);
    const [own, base] = view.calls.sides;
    if (name === CUT_NAME || !(base || isDifference)) return names[name].colour;
    if (!base) return changeColour(own.cum[call] / own.weight[call]);
    if (view.isGone(box) && own.weight[call] > 0) return changeColour(0);
    return changeColour(changeOf(sides, view.calls, call, this.measure) / strongestChanges[this.measure]);
  }

  /** @param {string} text @param {number} room */
  fits(text, room) {
    if (text.length > room) return false;
    const width = this.measured.get(text) ?? this.ruler.measureText(text).width;
    this.measured.set(text, width);
    return width <= room;
  }

  /** The longest form that fits, or else the start of the shortest. @param {Name} name @param {number} room */
  labelOf({ pieces }, room) {
    const forms = pieces.map((_, first) => pieces.slice(first).join(""));
    const whole = forms.find((form) => this.fits(form, room));
    if (whole !== undefined) return whole;
    const own = pieces[pieces.length - 1];
    let length = 0;
    for (let step = 2 ** Math.floor(Math.log2(room / 3)); step >= 1; step /= 2)
      if (this.fits(shorten(own, length + step), room)) length += step;
    return length > 1 ? shorten(own, length) : "";
  }

  /**
   * Draws the rows from `first` to `last`. A match or a marked box gets a pixel however narrow it is.
   * @param {View} view @param {Matches | null} matches @param {Matches | null} marked
   * @param {number} first @param {number} last
   */
  paint(view, matches, marked, first, last) {
    const [ink, found, outlines] = [new Brush(), new Brush(), new Brush()];
    const labels = document.createDocumentFragment();
    const faded = svg("g", { class: "pprof-faded" }); // It holds the labels of the zoomed box's callers.
    const zoomedRow = view.zoom === NO_BOX ? 0 : view.rowOf(view.zoom);
    const grey = changeColour(0);

    /** @param {number} box @param {number} row @param {number} left @param {number} right */
    const draw = (box, row, left, right) => {
      const name = view.nameOf(box);
      const width = right - left - Number(right - left >= SPACED_WIDTH);
      const opacity = row < zoomedRow ? "73" : "";
      const start = Math.min(left, view.pixels - 1);
      if (marked?.isMatch[name]) outlines.add("none", row, start, start + Math.max(width, 1));
      if (matches?.isMatch[name]) {
        found.add(MATCH_COLOUR + opacity, row, start, start + Math.max(width, 1));
      } else if (width > 0) {
        const colour = matches && name !== CUT_NAME ? grey : this.colourOf(view, box);
        ink.add(colour + opacity, row, left, left + width);
      }
      const label = width >= LABELLED_WIDTH && this.labelOf(this.data.names[name], width - 1.5 * PADDING);
      if (label) (opacity ? faded : labels).append(svg("text", { x: left + PADDING, y: row * ROW_HEIGHT + 13 }, label));
    };

    view.walk((box, row, left, right) => {
      if (row >= first && row <= last) draw(box, row, left, right);
      return row < last && (right > left || Boolean(matches?.reach(box) || marked?.reach(box)));
    });
    this.boxes.replaceChildren(...ink.finish(), ...found.finish());
    this.outlines.replaceChildren(...outlines.finish());
    this.labels.replaceChildren(faded, labels);
  }
}
