// A person at the viewer: what the tests and the benchmark do to a browser's page, and what they read off it.
// Reading is one call of evaluate(), since Puppeteer's $$eval() makes a round trip for each element.
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

export const PAGE = "dist/sqlite-pprof.html";

export class User {
  constructor(page) {
    this.page = page;
    page.setDefaultTimeout(60_000);
  }

  idle() {
    return this.page.evaluate(() => new Promise((done) => {
      const check = () => document.body.classList.contains("busy") || done();
      new MutationObserver(check).observe(document.body, { attributeFilter: ["class"] });
      check();
    }));
  }

  /** Opens the page of `make page`, or one that was saved from it. */
  async visit(path = PAGE) {
    await this.page.goto(pathToFileURL(path).href);
    await this.idle();
  }

  async upload(...paths) {
    // Some browsers report the files later than the call returns.
    await this.page.$eval("#files-picker", (picker) => {
      window.picked = new Promise((done) => picker.addEventListener("change", () => done(), { once: true }));
    });
    await (await this.page.$("#files-picker")).uploadFile(...paths.map((path) => resolve(path)));
    await this.page.evaluate(() => window.picked);
    await this.idle();
  }

  /** Drops files, given as an object of their texts by name. */
  async drop(texts) {
    await this.page.evaluate((entries) => {
      const dataTransfer = new DataTransfer();
      for (const [name, text] of entries) dataTransfer.items.add(new File([text], name));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, Object.entries(texts));
    await this.idle();
  }

  /** Drops files or folders of the disk, as the desktop does. Only Chromium can be made to. */
  async dropPaths(...paths) {
    await this.page.evaluate(() => {
      window.dropped = new Promise((done) => addEventListener("drop", () => done(), { once: true }));
    });
    const session = await this.page.createCDPSession();
    const data = { items: [], files: paths.map((path) => resolve(path)), dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"]) {
      await session.send("Input.dispatchDragEvent", { type, x: 30, y: 10, data });
    }
    await this.page.evaluate(() => window.dropped);
    await this.idle();
  }

  async click(selector) {
    await this.#clickOn(selector, null);
  }

  /** Clicks the button with just that text, within `selector`. */
  async press(selector, text) {
    await this.#clickOn(`${selector} button`, text);
  }

  /** Clicks with the mouse, in fewer round trips than Puppeteer's own click takes. */
  async #clickOn(selector, text) {
    const [x, y] = await this.page.evaluate((all, wanted) => {
      const found = [...document.querySelectorAll(all)].find((each) => wanted === null || each.textContent === wanted);
      if (!found?.checkVisibility()) throw new Error(`nothing to click: ${all} ${wanted ?? ""}`);
      const centre = () => {
        const { left, top, width, height } = found.getClientRects()[0];
        return [left + width / 2, top + height / 2];
      };
      if (!found.contains(document.elementFromPoint(...centre()))) found.scrollIntoView({ block: "center" });
      return centre();
    }, selector, text);
    await this.page.mouse.click(x, y);
    await this.idle();
  }

  async choose(selector, value) {
    await this.page.evaluate((id, wanted) => {
      const menu = document.querySelector(id);
      menu.value = wanted;
      menu.dispatchEvent(new Event("change"));
    }, selector, value);
    await this.idle();
  }

  async type(selector, text) {
    await this.page.type(selector, text);
    await this.idle();
  }

  /** Presses the last key while the others are down. */
  async keys(...keys) {
    for (const key of keys) await this.page.keyboard.down(key);
    for (const key of keys.toReversed()) await this.page.keyboard.up(key);
    await this.idle();
  }

  /** Drags over a chart, between two fractions of its width. */
  async drag(chart, from, to, { isBase = false } = {}) {
    const { mouse, keyboard } = this.page;
    const { x, y, width } = await (await this.page.$(`${chart} .surface`)).boundingBox();
    if (isBase) await keyboard.down("Shift");
    await mouse.move(x + from * width, y + 10);
    await mouse.down();
    await mouse.move(x + to * width, y + 10);
    await mouse.up();
    if (isBase) await keyboard.up("Shift");
    await this.idle();
  }

  /** Goes to the address that has this state. */
  async go(state) {
    await this.page.evaluate((hash) => new Promise((done) => {
      addEventListener("hashchange", () => done(), { once: true });
      location.hash = hash;
    }), String(new URLSearchParams(state)));
    await this.idle();
  }

  async back() {
    await this.page.evaluate(() => new Promise((done) => {
      addEventListener("hashchange", () => done(), { once: true });
      history.back();
    }));
    await this.idle();
  }

  /** The text that can be seen of each such element, with its white space run together. */
  texts(selector) {
    return this.page.evaluate((all) => [...document.querySelectorAll(all)].filter((each) => each.checkVisibility())
      .map((each) => each.innerText.replace(/\s+/g, " ").trim()), selector);
  }

  async text(selector) {
    return (await this.texts(selector)).filter(Boolean).join(" ");
  }

  value(selector) {
    return this.page.evaluate((field) => document.querySelector(field).value, selector);
  }

  rows(selector) {
    return this.page.evaluate((rows) => [...document.querySelectorAll(rows)].filter((row) => row.checkVisibility())
      .map((row) => [...row.cells].map((cell) => cell.textContent)), `${selector} tbody tr`);
  }

  async graph(section) {
    return (await this.page.$(`${section} iframe`)).contentFrame();
  }

  write(sql) {
    return this.page.evaluate((text) => {
      const editor = document.getElementById("sql");
      editor.value = text;
      editor.dispatchEvent(new Event("input"));
    }, sql);
  }

  async run(sql) {
    await this.write(sql);
    await this.click("#run");
    return this.rows("#result");
  }

  /** The name and the text of what the action would have the browser save. */
  async savedBy(action) {
    await this.page.evaluate(() => {
      const { createObjectURL } = URL;
      const blobs = new Map();
      URL.createObjectURL = (blob) => {
        const address = createObjectURL(blob);
        blobs.set(address, blob);
        return address;
      };
      HTMLAnchorElement.prototype.click = function () { window.saved = [this.download, blobs.get(this.href)]; };
    });
    await action();
    return this.page.evaluate(async () => ({ name: window.saved[0], text: await window.saved[1].text() }));
  }
}
