// The choice of a profile, a base and a sample type.
import { element, fill, make } from "./dom.js";
import { commonTypes } from "./scope.js";
import { go, NO_BASE, NO_TIMES } from "./state.js";
import { count } from "./words.js";
/** @import { Catalogue, Choice } from "./catalogue.js" */
/** @import { Scope } from "./scope.js" */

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
  fill(menu, ...first, ...[...new Set(all.map(({ group }) => group))].map((label) => (
    make("optgroup", { label }, ...all.filter(({ group }) => group === label).map(optionOf)))));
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
  fill(typeMenu, ...types.map((name) => new Option(name || "(unnamed)", name, false, name === type)));
  swap.disabled = !base || (isWithItself && !profile.seconds && !profile.span);

  profileMenu.onchange = () => chooseProfile([profileMenu.value], scope, catalogue);
  baseMenu.onchange = () => go({ ...NO_BASE, profile: keys, base: baseMenu.value ? [baseMenu.value] : [] });
  typeMenu.onchange = () => go({ type: typeMenu.value });
  swap.onclick = () => {
    if (!base) return;
    const sides = isWithItself ? {} : { ...NO_TIMES, profile: state.base, base: keys };
    go({ ...sides, seconds: base.seconds, runs: base.span, baseSeconds: profile.seconds, baseRuns: profile.span });
  };
}
