// The boxes of a call tree, and where they are at the present zoom. A box is the number of its call,
// or that plus the count of calls if it is on the right, among the paths that only the base has.
/* global GONE_NAME */
/* exported View */

const NO_BOX = -1; // It is also the zoom that shows everything, and so the roots' parent.

class View {
  zoom = NO_BOX;
  /** @type {number[]} */
  earlierZooms = [];
  pixels = 0;

  /** @param {{calls: Calls, isCut: boolean}} tree @param {boolean} isBottomUp */
  constructor({ calls, isCut }, isBottomUp) {
    this.calls = calls;
    this.isCut = isCut;
    this.isBottomUp = isBottomUp;
    const { count, parent, sides: [own, base] } = calls;
    this.shares = new Float64Array(count * calls.sides.length); // A box that does not exist has 0.
    for (let call = count - 1; call >= 0; call--) {
      if (own.weight[call] > 0) this.shares[call] = own.weight[call] / own.weight[0];
      else if (base?.weight[call] > 0) this.shares[count + call] = base.weight[call] / base.weight[0];
      if (base && call > 0) this.shares[count + parent[call]] += this.shares[count + call];
    }
  }

  /** @param {number} box */
  isGone(box) {
    return box >= this.calls.count;
  }

  /** @param {number} box */
  callOf(box) {
    return box < this.calls.count ? box : box - this.calls.count;
  }

  /** The box that stands for a call itself, and not for what is gone below it. @param {number} call */
  boxOf(call) {
    return this.shares[call] > 0 ? call : call + this.calls.count;
  }

  /** @param {number} box */
  rowOf(box) {
    return this.calls.depth[this.callOf(box)];
  }

  /** @param {number} box */
  nameOf(box) {
    return box === this.calls.count ? GONE_NAME : this.calls.name[this.callOf(box)];
  }

  /** @param {number} box */
  parentOf(box) {
    const call = this.callOf(box);
    return call > 0 ? box - call + this.calls.parent[call] : NO_BOX;
  }

  /** The number after those of a box's callees. @param {number} box */
  endOf(box) {
    return box === NO_BOX ? this.shares.length : box + this.calls.size[this.callOf(box)];
  }

  /** @param {number} box */
  childrenOf(box) {
    const children = [];
    for (let child = box + 1, end = this.endOf(box); child < end; child = this.endOf(child))
      if (this.shares[child] > 0) children.push(child);
    return children;
  }

  /** Whether `inner` is `outer` or below it. @param {number} outer @param {number} inner */
  holds(outer, inner) {
    return inner >= outer && inner < this.endOf(outer);
  }

  /** @param {number} box */
  shareOf(box) {
    return box === NO_BOX ? this.shares[0] + (this.shares[this.calls.count] ?? 0) : this.shares[box];
  }

  /** In pixels, of a box within the zoom. @param {number} box */
  widthOf(box, zoom = this.zoom) {
    return (this.pixels * this.shares[box]) / this.shareOf(zoom);
  }

  /** @param {number} box */
  zoomTo(box) {
    const isAll = box === NO_BOX || (this.callOf(box) === 0 && this.shares[box] === this.shareOf(NO_BOX));
    const zoom = isAll ? NO_BOX : box;
    if (isAll) this.earlierZooms = [];
    else if (zoom !== this.zoom) this.earlierZooms.push(this.zoom);
    this.zoom = zoom;
  }

  goBack() {
    this.zoom = this.earlierZooms.pop() ?? NO_BOX;
  }

  /**
   * Visits the zoomed box's callers, and then the boxes within the zoom, depth first; but not what is
   * below a box for which `visit` returns false. Edges are rounded to pixels, so a narrow box is seen
   * only if it covers the middle of one.
   * @param {(box: number, row: number, left: number, right: number) => boolean} visit
   */
  walk(visit) {
    const { zoom, shares, pixels } = this;
    const first = Math.max(zoom, 0);
    for (let box = this.parentOf(first); box !== NO_BOX; box = this.parentOf(box))
      visit(box, this.rowOf(box), 0, pixels);
    const scale = pixels / this.shareOf(zoom);
    const nextX = new Float64Array(this.calls.rows + 1);
    for (let box = first, end = this.endOf(zoom); box < end;) {
      const row = this.rowOf(box);
      const x = nextX[row];
      nextX[row + 1] = x;
      nextX[row] += shares[box] * scale;
      const descends = shares[box] > 0 && visit(box, row, Math.round(x), Math.round(nextX[row]));
      box = descends ? box + 1 : this.endOf(box);
    }
  }

  /** @param {number} x @param {number} wantedRow */
  boxAt(x, wantedRow) {
    let found = NO_BOX;
    this.walk((box, row, left, right) => {
      const isAbove = left <= x && x < right;
      if (isAbove && row === wantedRow) found = box;
      return isAbove && row < wantedRow;
    });
    return found;
  }

  /** Null if the zoom leaves it out. @param {number} wanted @returns {{left: number, right: number} | null} */
  edgesOf(wanted) {
    let edges = null;
    this.walk((box, _row, left, right) => {
      if (box === wanted) edges = { left, right };
      return this.holds(box, wanted);
    });
    return edges;
  }

  /**
   * The nearest box to the left (-1) or right (1) in the same row that is at least `least` pixels
   * wide; failing that the nearest of any width; failing that the box itself.
   * @param {number} from @param {number} direction @param {number} least
   */
  beside(from, direction, least) {
    const fromRow = this.rowOf(from);
    /** @type {number[]} */
    const others = [];
    this.walk((box, row) => {
      if (row === fromRow && Math.sign(box - from) === direction) others.push(box);
      return row < fromRow;
    });
    if (direction < 0) others.reverse();
    return others.find((box) => this.widthOf(box) >= least) ?? others[0] ?? from;
  }

  /** The widest callee within the zoom, or else the box itself. @param {number} box */
  below(box) {
    const children = this.childrenOf(box);
    return children.find((child) => this.holds(child, this.zoom)) ?? children.reduce(
      (best, child) => (this.shares[child] > this.shares[best] ? child : best), children[0] ?? box);
  }

  /** Unless a box has `least` pixels in view, zooms just far enough. @param {number} box @param {number} least */
  bringIntoView(box, least) {
    if (this.holds(this.zoom, box) && this.widthOf(box) >= least) return;
    let zoom = box;
    while (zoom !== NO_BOX && this.widthOf(box, this.parentOf(zoom)) >= least) zoom = this.parentOf(zoom);
    this.zoomTo(zoom);
  }
}
