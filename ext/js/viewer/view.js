// A section of the page that shows the rows of one query.
import { button, element, fill, make } from "./dom.js";
import { openQuery } from "./editor.js";
import { rowsOf, Slot } from "./work.js";
/** @import { Scope } from "./scope.js" */
/** @import { Row } from "./work.js" */

export class View {
  #sql = "";
  /** Tells whether the rows that are shown, or on their way, are still the right ones. */
  #question = "";
  #note = make("span", { className: "note" });

  /** The section has a header, and one element of the class `body`. @param {string} id */
  constructor(id) {
    this.section = element(id);
    this.body = /** @type {HTMLElement} */ (this.section.querySelector(".body"));
    this.slot = new Slot(this.section);
    this.showSql = button("Show the SQL", () => openQuery(id, this.#sql), { className: "quiet sql" });
    const header = /** @type {HTMLElement} */ (this.section.querySelector("header"));
    header.querySelector("h2")?.after(this.#note);
    header.append(this.showSql);
    header.after(this.slot.alert);
  }

  /** Says beside the heading how the figures are to be read. @param {(string | false | null)[]} sentences */
  explain(...sentences) {
    fill(this.#note, sentences.filter(Boolean).join(" "));
  }

  /**
   * Has `draw` show the rows of `sql`, unless it already does.
   * @param {Scope} scope @param {string} sql @param {(rows: Row[]) => void | Promise<void>} draw
   */
  show({ edition, values }, sql, draw) {
    const used = Object.fromEntries(Object.entries(values).filter(([name]) => sql.includes(`:${name}`)));
    const question = JSON.stringify([edition, sql, used]);
    this.section.hidden = false;
    if (question === this.#question) return;
    this.#question = question;
    this.#sql = sql;
    this.slot.run(async (signal) => draw(await rowsOf(sql, used, signal)));
  }

  /** Finished rows are kept, in case they are wanted again. */
  hide() {
    this.section.hidden = true;
    if (!this.slot.isBusy) return;
    this.slot.clear();
    this.#question = "";
  }
}
