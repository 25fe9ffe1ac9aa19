// Users' text within SQL and within patterns.

/** @param {string | null} text */
export const quote = (text) => (text === null ? "NULL" : `'${text.replaceAll("'", "''")}'`);

/** A comma goes in brackets, as a label's patterns are split at the others. @param {string} text */
const literally = (text) => text.replace(/[\\^$.|?*+()[\]{}]/g, "\\$&").replaceAll(",", "[,]");

/** The pattern that matches just this text. @param {string} text */
export const exactly = (text) => `^${literally(text)}$`;

/** The pattern of a frame. One without a function is named after its binary, in brackets. @param {string} name */
export function patternOfFrame(name) {
  const binary = /^\[(.+)\]$/.exec(name)?.[1];
  return binary ? `${exactly(name)}|(^|/)${literally(binary)}$` : exactly(name);
}

/** What a pattern from `exactly` matches, or any other pattern as it is. @param {string} pattern */
export function plainText(pattern) {
  const text = pattern.slice(1, -1).replaceAll("[,]", ",").replace(/\\(.)/g, "$1");
  return exactly(text) === pattern ? text : pattern;
}
