// The tabs that choose the view beside the table of functions.
import { arrowKeys, element } from "./dom.js";
import { go } from "./state.js";
/** @import { State } from "./state.js" */

const list = element("tabs");
const tabs = [...list.querySelectorAll("button")];

arrowKeys(list, "button", "ArrowLeft", "ArrowRight");
for (const tab of tabs) tab.onclick = () => go({ tab: tab.value });

/** Marks the state's tab, and gives its name. @param {State} state */
export function showTabs(state) {
  const chosen = tabs.find(({ value }) => value === state.tab) ?? tabs[0];
  for (const tab of tabs) {
    tab.ariaSelected = String(tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
  }
  element("tab-panel").ariaLabel = chosen.textContent;
  return chosen.value;
}
