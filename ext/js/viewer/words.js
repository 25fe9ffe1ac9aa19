// Numbers and times in words. Values of a profile are spelled by pprof_humanize, in SQL.

/** @param {number} number @param {string} noun */
export const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

/** @param {number} share in percent */
export const percent = (share) => `${share.toFixed(1)}%`;

/** A change, with its sign unless it rounds to 0. @param {string} amount */
export function signed(amount) {
  if (!/[1-9]/.test(amount)) return "0";
  return amount.startsWith("-") ? amount : `+${amount}`;
}

/** Seconds, to the nanosecond and without an exponent. @param {number} seconds */
export const decimal = (seconds) => seconds.toFixed(9).replace(/\.?0+$/, "");

/** A time as a store spells it, in UTC. @param {number} milliseconds */
export const storedTime = (milliseconds) => new Date(milliseconds).toISOString().replace("T", " ").slice(0, -1);

/** @param {number} milliseconds */
export const clockTime = (milliseconds) => storedTime(milliseconds).slice(0, -".000".length);
