// What the state means in SQL: the profile and the base, each narrowed and filtered, for the views to ask about.
import { firstOf } from "./catalogue.js";
import { Side } from "./side.js";
/** @import { Catalogue, Choice } from "./catalogue.js" */
/** @import { Values } from "./engine.js" */
/** @import { Span, State } from "./state.js" */

/** A longer history is thinned to this many runs, and the other views start from this many of its latest. */
export const MOST_RUNS = 2000;

/** @param {Choice} choice @returns {Span | null} */
function latestRuns({ times, stored }) {
  return stored && times.length > MOST_RUNS ? [times[times.length - MOST_RUNS], times[times.length - 1] + 1] : null;
}

/** Two choices can be compared if they have a sample type in common. @param {Choice} a @param {Choice} b */
export const commonTypes = (a, b) => a.types.filter((type) => b.types.includes(type));

/** The choice that the state names, or else the first that suits it. @param {State} state @param {Catalogue} from */
function profileChoice(state, from) {
  const ofType = from.choices.filter(({ types }) => types.some((type) => type === state.type));
  return from.find(state.profile) ?? firstOf(ofType) ?? firstOf(from.choices);
}

/**
 * The one of `types` that is wanted, by name or position; or else the default; or else the last.
 * @param {string | null} wanted @param {Choice} choice @param {string[]} types
 */
function typeAmong(wanted, choice, types) {
  const atPosition = wanted && choice.types[Number(wanted)];
  const preferred = [wanted, atPosition, choice.type].find((name) => types.some((type) => type === name));
  return preferred ?? types.at(-1) ?? null;
}

/** @typedef {NonNullable<ReturnType<typeof scopeOf>>} Scope */

/** Gives null if there is no profile to show. @param {State} state @param {Catalogue} catalogue */
export function scopeOf(state, catalogue) {
  const choice = profileChoice(state, catalogue);
  if (!choice) return null;
  // With `name_frames`, a pattern matches every name that the views show, such as "[libc.so.6]".
  const filter = state.filter.length > 0 ? ["name_frames", ...state.filter] : [];
  const runs = state.runs ?? latestRuns(choice);
  const profile = new Side("profile", choice, { runs, seconds: state.seconds, filter });
  const history = new Side("files", choice, { runs: state.zoomRuns, filter, most: MOST_RUNS });

  const isWithItself = state.base.length === 0 && Boolean(state.baseRuns ?? state.baseSeconds);
  const other = catalogue.find(state.base);
  const baseOf = (/** @type {Choice} */ of, /** @type {Span | null} */ defaultRuns) => (
    new Side("base", of, { runs: state.baseRuns ?? defaultRuns, seconds: state.baseSeconds, filter }));
  let base = null;
  if (isWithItself) base = baseOf(choice, runs);
  else if (other && other !== choice && commonTypes(choice, other).length > 0) base = baseOf(other, latestRuns(other));

  const types = base ? commonTypes(choice, base.choice) : choice.types;
  const type = typeAmong(state.type, choice, types);
  // Until a type is chosen, each ready query takes the one that suits it.
  const sample_type = state.type === null ? null : type;
  /** @type {Values} */
  const values = { profile: profile.value, base: base?.value ?? null, files: history.value, sample_type };
  return { state, edition: catalogue.edition, filter, profile, base, isWithItself, history, types, type, values };
}
