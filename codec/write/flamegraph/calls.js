// The call tree: read from the text that data.h describes, and turned round for the bottom-up view.
/* exported GONE_NAME, FIRST_FUNCTION, readData, bottomUp */

/**
 * @typedef {{total: number, factor: number, parts: number, units: {symbol: string, size: number}[]}} Side
 *   The profile or its base: what shares are of, what takes it to the finer of their units, how many
 *   values make a count, and its larger units.
 * @typedef {{count: number, isCut: boolean, isDifference: boolean, isReversed: boolean,
 *   measure: number, strongestChanges: number[], sides: Side[]}} Facts
 * @typedef {{exact: string, text: string, colour: string, pieces: string[]}} Name
 *   As SQL gives it, and as it is shown.
 * @typedef {Facts & {names: Name[], calls: Calls}} Data
 */

const [ROOT_NAME, GONE_NAME, CUT_NAME, FIRST_FUNCTION] = [0, 1, 2, 3];
const MAX_BOXES = 1000000;

// Call paths, depth first, as columns. A weight is a sum of self values without their signs.
class Calls {
  count = 0;
  rows = 0;

  /** @param {number} room @param {number} sideCount */
  constructor(room, sideCount) {
    this.name = new Int32Array(room);
    this.depth = new Int32Array(room);
    this.parent = new Int32Array(room);
    this.size = new Int32Array(room); // It counts a call's subtree, so the next sibling is that far on.
    const column = () => new Float64Array(room);
    this.sides = Array.from({ length: sideCount }, () => (
      { self: column(), selfWeight: column(), cum: column(), weight: column() }));
    this.lastAtDepth = [-1]; // It starts from the row above the root.
  }

  /** Returns the call's number. @param {number} name @param {number} depth */
  add(name, depth) {
    const call = this.count++;
    this.name[call] = name;
    this.depth[call] = depth;
    this.parent[call] = this.lastAtDepth[depth];
    this.lastAtDepth[depth + 1] = call;
    if (depth >= this.rows) this.rows = depth + 1;
    return call;
  }

  // Adds the subtrees up, once all calls have their self values.
  sum() {
    const { count, parent, size } = this;
    for (let call = count - 1; call > 0; call--) size[parent[call]] += ++size[call];
    size[0] = count;
    for (const { self, selfWeight, cum, weight } of this.sides) {
      cum.set(self.subarray(0, count));
      weight.set(selfWeight.subarray(0, count));
      for (let call = count - 1; call > 0; call--) {
        cum[parent[call]] += cum[call];
        weight[parent[call]] += weight[call];
      }
    }
    return this;
  }
}

/** @param {string} text @param {Facts} facts */
function readCalls(text, { count, sides }) {
  let at = 0;
  const next = () => {
    for (let number = 0, scale = 1; ; scale *= 32) {
      const digit = text.charCodeAt(at++) - 63;
      number += (digit & 31) * scale;
      if (!(digit & 32)) return number;
    }
  };
  const calls = new Calls(count, sides.length);
  for (let call = 0, depth = -1; call < count; call++) {
    const name = next();
    const head = next();
    depth += 1 - (head >> 2);
    calls.add(name, depth);
    for (let side = 0; side < sides.length; side++) {
      const magnitude = next();
      calls.sides[side].self[call] = head & (1 << side) ? -magnitude : magnitude;
      calls.sides[side].selfWeight[call] = name === CUT_NAME ? next() : magnitude;
    }
  }
  return calls.sum();
}

/** Bytes that are not UTF-8 stay spelled out, as they are in SQL. @param {string} line @returns {Name} */
function readName(line) {
  const spelled = line.slice(7);
  const pieces = spelled.replaceAll("\\x5c", "\\").split("\t");
  const text = pieces.join("");
  const character = (/** @type {string} */ escape) => String.fromCharCode(parseInt(escape.slice(2), 16));
  const exact = spelled.includes("\\") ? spelled.replaceAll("\t", "").replace(/\\x[0-7].|\\u..../g, character) : text;
  return { exact, text, colour: `#${line.slice(0, 6)}`, pieces };
}

/** @param {string} text @returns {Data} */
function readData(text) {
  const lines = text.split("\n");
  const facts = JSON.parse(lines[0]);
  return { ...facts, names: lines.slice(2).map(readName), calls: readCalls(lines[1], facts) };
}

/**
 * The same stacks from their leaves, cut below `lastRow`; null if that makes too many boxes. All
 * stacks climb towards the root together, and part where the names differ.
 * @param {Calls} calls @param {number} lastRow
 */
function turnRound(calls, lastRow) {
  const { count, name, parent, sides } = calls;
  const leaves = [];
  for (let call = 0; call < count; call++)
    if (sides[0].selfWeight[call] > 0 || sides[1]?.selfWeight[call] > 0) leaves.push(call);
  const reached = Int32Array.from(leaves);
  const total = leaves.length;
  const keys = Float64Array.from(leaves.keys()); // A stack's key is its next name * total + its number.
  const room = lastRow > 1 ? MAX_BOXES : 2 * total + 1;
  const turned = new Calls(room, sides.length);
  const groups = [{ from: 0, to: total, name: ROOT_NAME, depth: 0 }];
  for (let group; (group = groups.pop());) {
    if (turned.count === room) return null;
    const { from, to, depth } = group;
    const call = turned.add(group.name, depth);
    for (let i = from; i < to; i++) {
      const stack = keys[i] % total;
      const at = depth > lastRow ? 0 : reached[stack];
      keys[i] = (at > 0 && depth === lastRow ? CUT_NAME : name[at]) * total + stack;
      reached[stack] = parent[at];
      if (at > 0) continue;
      for (let side = 0; side < sides.length; side++) {
        turned.sides[side].self[call] += sides[side].self[leaves[stack]];
        turned.sides[side].selfWeight[call] += sides[side].selfWeight[leaves[stack]];
      }
    }
    if (to - from > 1) keys.subarray(from, to).sort();
    for (let end = to, start = to; end > from && keys[end - 1] >= total; end = start) {
      const next = Math.floor(keys[end - 1] / total);
      while (start > from && keys[start - 1] >= next * total) start--;
      groups.push({ from: start, to: end, name: next, depth: depth + 1 });
    }
  }
  return turned.sum();
}

/** The bottom-up tree, without the farthest callers if it would pass the limit. @param {Calls} calls */
function bottomUp(calls) {
  for (let lastRow = calls.rows; ; lastRow = Math.floor(lastRow * 0.6)) {
    const turned = turnRound(calls, lastRow);
    if (turned) return { calls: turned, isCut: lastRow < calls.rows - 1 };
  }
}
