// The choice of a profile, a base and a sample type.
import { element, fill, make } from "./dom.js";
import { commonTypes } from "./scope.js";
import { go, NO_BASE, NO_TIMES } from "./state.js";
import { count } from "./words.js";
/** @import { Catalogue, Choice } from "./catalogue.js" */
/** @import { Scope } from "./scope.js" */
/** @import { State } from "./state.js" */

const profileMenu = element("profile", HTMLSelectElement);
const baseMenu = element("base", HTMLSelectElement);
const typeMenu = element("sample_type", HTMLSelectElement);
const swap = element("swap", HTMLButtonElement);

/**
 * Fills a menu with `first`, and then the choices by group.
 * @param {HTMLSelectElement} menu @param {Choice[]} choices @param {Choice | undefined} chosen @param {Node[]} first
 */
function offer(menu, choices, chosen, ...first) {
  const all = chosen && !choices.includes(chosen) ? [chosen, ...choices] : choices;
  const optionOf = (/** @type {Choice} */ choice) => {
    const text = choice.group === "Files" ? choice.key : `${choice.key} · ${count(choice.count, "run")}`;
    return new Option(text, choice.key, false, choice === chosen);
  };
  const groups = [...Map.groupBy(all, ({ group }) => group)];
  fill(menu, ...first, ...groups.map(([label, members]) => make("optgroup", { label }, ...members.map(optionOf))));
}

/** A type is known by its position if its name is taken. @param {string} type */
const titleOfType = (type) => (/^\d+$/.test(type) ? `(at position ${type})` : type || "(unnamed)");

/**
 * The change that turns the sides round, or null if there is none.
 * @param {Scope} scope @param {string[]} keys Those of the profile. @returns {Partial<State> | null}
 */
function swapped({ state, profile, base, isWithItself }, keys) {
  if (!base) return null;
  const spans = { seconds: base.seconds, runs: base.span, baseSeconds: profile.seconds, baseRuns: profile.span };
  if (!isWithItself) return { ...NO_TIMES, ...spans, profile: state.base, base: keys };
  // A base without runs of its own would take those of the profile.
  if (base.span) spans.baseRuns ??= [profile.times[0], Number(profile.times.at(-1)) + 1];
  return spans.baseRuns || spans.baseSeconds ? spans : null;
}

/**
 * Chooses another profile. A base stays only if it is another one, of the same kind.
 * @param {string[]} keys @param {Scope} scope @param {Catalogue} catalogue
 */
export function chooseProfile(keys, { base, isWithItself }, catalogue) {
  const choice = catalogue.find(keys);
  const other = isWithItself ? undefined : base?.choice;
  const keepsBase = choice && other !== choice && other?.types.includes(choice.type);
  go({ profile: keys, ...NO_TIMES, ...keepsBase ? {} : NO_BASE });
}

/** @param {Scope} scope @param {Catalogue} catalogue */
export function showChoices(scope, catalogue) {
  const { state, profile, base, isWithItself, types, type } = scope;
  const keys = catalogue.find(state.profile) ? state.profile : [profile.choice.key];
  const bases = catalogue.choices.filter((each) => each !== profile.choice && commonTypes(each, profile.choice).length);
  const itself = isWithItself ? [new Option("Another part of it", "itself", false, true)] : [];
  offer(profileMenu, catalogue.choices, profile.choice);
  offer(baseMenu, bases, isWithItself ? undefined : base?.choice, new Option("Nothing", ""), ...itself);
  fill(typeMenu, ...types.map((name) => new Option(titleOfType(name), name, false, name === type)));
  const turned = swapped(scope, keys);
  swap.disabled = !turned;

  profileMenu.onchange = () => chooseProfile([profileMenu.value], scope, catalogue);
  baseMenu.onchange = () => go({ ...NO_BASE, profile: keys, base: baseMenu.value ? [baseMenu.value] : [] });
  typeMenu.onchange = () => go({ type: typeMenu.value });
  swap.onclick = () => go(turned ?? {});
}
