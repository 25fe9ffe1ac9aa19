// Numbers and boxes in words, as markup.c and boxes.c have them.
/* global CUT_NAME */
/* exported describe, describeMatches, describeView, shorten */

const [SHARE_CHANGE, ABSOLUTE_CHANGE] = [0, 1]; // the measures

/** With two decimals. A tie goes to the even digit, as in C. @param {number} number */
function twoDecimals(number) {
  const isTie = Math.abs((number * 8) % 2) === 1;
  return (isTie ? (2 * Math.round(number * 50)) / 100 : number).toFixed(2);
}

/** Only 0 reads as 0. @param {number} share */
function shareText(share) {
  if (share === 0) return "0";
  return Math.abs(share) < 0.00995 ? share.toPrecision(2) : twoDecimals(share);
}

/** As pprof_humanize gives it. @param {Side} side @param {number} value */
function valueText({ parts, units }, value) {
  if (parts > 1) return (value / parts).toFixed(Math.log10(parts)).replace(/\.?0+$/, "");
  const { size, symbol } = units.findLast((unit) => Math.abs(value) >= unit.size) ?? { size: 1, symbol: "" };
  return twoDecimals(value / size).replace(/\.00$/, "") + symbol;
}

/** @param {Side} side @param {number} value */
const percentOf = ({ total }, value) => (total > 0 ? (100 * value) / total : 0);

/** @param {Side} side @param {number} value */
const amount = (side, value) => `${valueText(side, value)} (${shareText(percentOf(side, value))}%)`;

/** As a percentage, or in the finer unit. @param {Side} side @param {number} value @param {number} measure */
const measured = (side, value, measure) => (measure === SHARE_CHANGE ? percentOf(side, value) : value * side.factor);

/** @param {Side[]} sides @param {Calls} calls @param {number} call @param {number} measure */
const changeOf = (sides, { sides: [own, base] }, call, measure) =>
  measured(sides[0], own.cum[call], measure) - measured(sides[1], base.cum[call], measure);

/** @param {number} change */
const points = (change) => `${change > 0 ? "+" : ""}${shareText(change)} points`;

/** @param {Side[]} sides @param {Calls} calls @param {number} call */
function absoluteChange(sides, calls, call) {
  const [now, before] = sides.map((side, i) => measured(side, calls.sides[i].cum[call], ABSOLUTE_CHANGE));
  const finer = sides[sides[0].factor > 1 ? 1 : 0];
  const times = now !== before && Math.min(now, before) > 0 ? `, to ${shareText(now / before)} times the base` : "";
  return `absolute change ${now > before ? "+" : ""}${valueText(finer, now - before)}${times}`;
}

/** Never splits a character. @param {string} text @param {number} length */
function shorten(text, length) {
  return text.length > length ? `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}\u2026` : text;
}

/**
 * In the bottom-up view, a box is a part of the self value of the function in the first row.
 * @param {Data} data @param {View} view @param {number} box
 */
function whoseValue({ names }, view, box) {
  if (!view.isBottomUp || view.rowOf(box) === 0) return "";
  if (view.rowOf(box) === 1) return "self ";
  let top = box;
  while (view.rowOf(top) > 1) top = view.parentOf(top);
  return `self of ${shorten(names[view.nameOf(top)].text, 100)} on this path: `;
}

/** A box's numbers, in lines. @param {Data} data @param {View} view @param {number} box */
function describe(data, view, box) {
  const { sides, isReversed } = data;
  const call = view.callOf(box);
  const [own, base] = view.calls.sides;
  if (view.isGone(box)) {
    const gone = Math.round(view.shares[box] * base.weight[0]);
    return own.weight[call] > 0
      ? [`call paths below that only the base has: ${amount(sides[1], gone)}`]
      : [`this call path is only in the base: ${amount(sides[1], base.cum[call])}`];
  }
  const hasSelf = own.self[call] !== 0 && !view.isBottomUp && !isReversed && view.nameOf(box) !== CUT_NAME;
  const self = hasSelf ? `, self ${amount(sides[0], own.self[call])}` : "";
  const line = whoseValue(data, view, box) + amount(sides[0], own.cum[call]) + self;
  if (!base) return [line];
  const before = base.weight[call] > 0
    ? `base ${amount(sides[1], base.cum[call])}`
    : "this call path is not in the base";
  const change = changeOf(sides, view.calls, call, SHARE_CHANGE);
  return [line, `${before}, ${points(change)}`, absoluteChange(sides, view.calls, call)];
}

/** How to read the graph, and what to do next. @param {Data} data @param {View} view @param {boolean} hasMatches */
function describeView({ isReversed }, { isBottomUp, isCut }, hasMatches) {
  const topDown = isReversed ? "Callees are above callers" : "Callers are above callees";
  const bottomUp = `Self values, each split by the callers below it${isCut ? "; the farthest are cut" : ""}`;
  const next = hasMatches ? "Enter in the field or \u203a goes to the next match" : "Click or Enter zooms";
  return `${isBottomUp ? bottomUp : topDown}. ${next}, arrow keys move, Esc goes back.`;
}

/** @param {Data} data @param {View} view @param {Matches} matches */
function describeMatches({ sides, isCut, isDifference }, view, { values, calls, position, problem }) {
  const outside = isCut ? " outside the cut boxes" : "";
  if (!values) return problem || `No match${outside}`;
  // What was cut may hold more matches, which only add unless they can be negative.
  const atLeast = isCut && !isDifference ? "at least " : "";
  const amounts = values.map((value, side) => atLeast + amount(sides[side], value)).join(", base ");
  const count = `${isCut || view.isCut ? "at least " : ""}${calls.length.toLocaleString("en")}`;
  const place = position < 0 ? "" : `${(position + 1).toLocaleString("en")} of `;
  const noun = calls.length === 1 ? "match" : "matches";
  const found = `${place}${count} ${noun}: ${amounts}${atLeast ? "" : outside}`;
  return problem ? `${found}, as plain text. ${problem}` : found;
}
