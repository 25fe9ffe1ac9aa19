// A section of the page that shows the rows of one query.
import { button, element } from "./dom.js";
import { openQuery } from "./editor.js";
import { rowsOf, Slot } from "./work.js";
/** @import { Scope } from "./scope.js" */
/** @import { Row } from "./work.js" */

export class View {
  sql = "";
  /** Tells whether the rows that are shown, or on their way, are still the right ones. */
  #question = "";

  /** The section has a header, and one element of the class `body`. @param {string} id */
  constructor(id) {
    this.section = element(id);
    this.body = /** @type {HTMLElement} */ (this.section.querySelector(".body"));
    this.slot = new Slot(this.section);
    this.section.querySelector("header")?.after(this.slot.alert);
    const showSql = button("Show the SQL", () => openQuery(id, this.sql), { className: "quiet sql" });
    this.section.querySelector("header")?.append(showSql);
  }

  /**
   * Has `draw` show the rows of `sql`, unless it already does.
   * @param {Scope} scope @param {string} sql @param {(rows: Row[], signal: AbortSignal) => void | Promise<void>} draw
   */
  show({ edition, values }, sql, draw) {
    const used = Object.fromEntries(Object.entries(values).filter(([name]) => sql.includes(`:${name}`)));
    const question = JSON.stringify([edition, sql, used]);
    this.section.hidden = false;
    if (question === this.#question) return;
    this.#question = question;
    this.sql = sql;
    this.slot.run(async (signal) => draw(await rowsOf(sql, used, signal), signal));
  }

  /** Finished rows are kept, in case they are wanted again. */
  hide() {
    this.section.hidden = true;
    if (!this.slot.isBusy) return;
    this.slot.clear();
    this.#question = "";
  }
}
