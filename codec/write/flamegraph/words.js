// Numbers and boxes in words, as markup.c and boxes.c have them.
/* global CUT_NAME */
/* exported describe, describeMatches, shorten */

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

/** In percentage points. @param {Side[]} sides @param {number} value @param {number} baseValue */
const changeOf = (sides, value, baseValue) => percentOf(sides[0], value) - percentOf(sides[1], baseValue);

/** @param {number} change */
const points = (change) => `${change > 0 ? "+" : ""}${shareText(change)} points`;

/** Never splits a character. @param {string} text @param {number} length */
function shorten(text, length) {
  return text.length > length ? `${text.slice(0, length).replace(/[\ud800-\udbff]$/, "")}\u2026` : text;
}

/** A box's numbers, in lines. @param {Data} data @param {View} view @param {number} box */
function describe({ sides, isReversed }, view, box) {
  const call = view.callOf(box);
  const [own, base] = view.calls.sides;
  if (view.isGone(box)) {
    const gone = Math.round(view.shares[box] * base.weight[0]);
    return own.weight[call] > 0
      ? [`call paths below that only the base has: ${amount(sides[1], gone)}`]
      : [`this call path is only in the base: ${amount(sides[1], base.cum[call])}`];
  }
  const hasSelf = own.self[call] !== 0 && !view.isBottomUp && !isReversed && view.nameOf(box) !== CUT_NAME;
  const line = amount(sides[0], own.cum[call]) + (hasSelf ? `, self ${amount(sides[0], own.self[call])}` : "");
  if (!base) return [line];
  const before = base.weight[call] > 0
    ? `base ${amount(sides[1], base.cum[call])}`
    : "this call path is not in the base";
  return [line, `${before}, ${points(changeOf(sides, own.cum[call], base.cum[call]))}`];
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
