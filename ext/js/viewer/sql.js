// Users' text within SQL and within patterns.

/** A literal cannot hold the character 0, which would end the SQL. @param {string | null} text */
export function quote(text) {
  return text === null ? "NULL" : `'${text.replaceAll("'", "''").replaceAll("\0", "' || char(0) || '")}'`;
}

/** SQL for the argument `options` of a table. @param {string[]} options */
export const optionList = (options) => `json_array(${options.map(quote).join(", ")})`;

/**
 * The pattern that matches just this text. A comma goes in brackets, as a label's patterns are split at the others.
 * @param {string} text
 */
export const exactly = (text) => `^${text.replace(/[\\^$.|?*+()[\]{}]/g, "\\$&").replaceAll(",", "[,]")}$`;

/**
 * The option that keeps the samples with that value of a label, or those without it. Null stands for no such label.
 * @param {string} key @param {unknown} label @param {boolean} keeps
 */
export function labelFilter(key, label, keeps = true) {
  const [isFocus, pattern] = label === null ? [!keeps, "^"] : [keeps, exactly(String(label))];
  return `${isFocus ? "tagfocus" : "tagignore"}=${key}=${pattern}`;
}

/** What a pattern from `exactly` matches, or any other pattern as it is. @param {string} pattern */
export function plainText(pattern) {
  const text = pattern.slice(1, -1).replaceAll("[,]", ",").replace(/\\(.)/g, "$1");
  return exactly(text) === pattern ? text : pattern;
}
