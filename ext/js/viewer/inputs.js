// The list of what is open, in which files are ticked for either side, or closed.
import { chooseProfile } from "./choices.js";
import { button, element, fill, make } from "./dom.js";
import { go, NO_BASE } from "./state.js";
import { clockTime, count } from "./words.js";
import { engine } from "./work.js";
/** @import { Catalogue } from "./catalogue.js" */
/** @import { Scope } from "./scope.js" */
/** @import { Side } from "./side.js" */

const list = element("inputs", HTMLDetailsElement);

/**
 * A maker of the boxes that put a file on that side, or take it off.
 * @param {string} title @param {Side | null | undefined} side @param {(names: string[]) => void} choose
 */
function boxesFor(title, side, choose) {
  const names = new Set(side?.choice.files.map(({ name }) => name));
  return (/** @type {string} */ name) => make("input", {
    type: "checkbox", name: `${title} ${name}`, ariaLabel: `${name} is in the ${title}`, checked: names.has(name),
    onchange: () => choose(names.has(name) ? [...names].filter((each) => each !== name) : [...names, name]),
  });
}

/** @param {Scope | null} scope @param {Catalogue} catalogue @param {(name: string) => void} close */
export function showInputs(scope, catalogue, close) {
  const closer = (/** @type {string} */ name) => engine.files
    && button("Remove", () => close(name), { className: "quiet", ariaLabel: `Remove ${name}` });
  const { faults } = catalogue;
  fill(element("bad-inputs"), ...[...faults].map(([name, why]) => make("li", {}, `Left out: ${why} `, closer(name))));

  const inputs = engine.inputs.filter(({ name }) => !faults.has(name));
  list.hidden = inputs.length < (engine.files ? 1 : 2);
  fill(element("input-count"), `${count(inputs.length, "file")} open`);
  list.ontoggle = () => showInputs(scope, catalogue, close);
  if (!list.open || !scope) return;

  const files = new Map(catalogue.files.map((file) => [file.name, file]));
  const inProfile = boxesFor("profile", scope.profile, (names) => chooseProfile(names, scope, catalogue));
  const inBase = boxesFor("base", scope.isWithItself ? null : scope.base, (base) => go({ ...NO_BASE, base }));
  fill(element("input-rows"), ...inputs.map(({ name }) => {
    const file = files.get(name);
    const cells = file ? [inProfile(name), inBase(name), name, file.type, file.time !== null && clockTime(file.time)]
      : ["", "", name, "store", ""];
    return make("tr", {}, ...[...cells, closer(name)].map((cell) => make("td", {}, cell)));
  }));
}
