// Drives headless Chromium through the DevTools protocol on a pipe, which needs no package.
import { spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { join } from "node:path";

const FLAGS = [
  "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--hide-scrollbars",
  "--disable-background-networking", "--disable-component-update", "--disable-sync",
  "--remote-debugging-pipe",
  ...(process.getuid?.() === 0 ? ["--no-sandbox"] : []), // without which it will not start as root
];

export class Browser extends EventEmitter {
  #process;
  #lastId = 0;
  #unread = "";

  // Chromium keeps its files in `folder`.
  constructor(folder) {
    super();
    const flags = [...FLAGS, `--user-data-dir=${join(folder, "chromium")}`];
    this.#process = spawn(process.env.CHROMIUM || "chromium", flags, {
      stdio: ["ignore", "ignore", "ignore", "pipe", "pipe"],
    });
    this.#process.on("error", (error) => this.emit("error", error));
    this.#process.on("exit", () => this.emit("error", new Error("Chromium has exited")));
    this.#process.stdio[4].setEncoding("utf8").on("data", (chunk) => this.#read(chunk));
  }

  #read(chunk) {
    const messages = (this.#unread + chunk).split("\0");
    this.#unread = messages.pop();
    for (const message of messages.map((text) => JSON.parse(text))) {
      if (message.id) this.emit(`reply ${message.id}`, message);
      else this.emit(`${message.method} ${message.sessionId}`, message.params);
    }
  }

  async send(method, params = {}, sessionId = undefined) {
    const id = ++this.#lastId;
    this.#process.stdio[3].write(`${JSON.stringify({ id, method, params, sessionId })}\0`);
    const [{ result, error }] = await once(this, `reply ${id}`);
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  async open(url, { width = 1200, height = 800, scripts = true } = {}) {
    const { targetId } = await this.send("Target.createTarget", { url: "about:blank" });
    const { sessionId } = await this.send("Target.attachToTarget", { targetId, flatten: true });
    const page = new Page(this, targetId, sessionId);
    await page.send("Page.enable");
    await page.send("Runtime.enable");
    await page.send("Emulation.setScriptExecutionDisabled", { value: !scripts });
    await page.resize(width, height);
    const loaded = once(this, `Page.loadEventFired ${sessionId}`);
    await page.send("Page.navigate", { url });
    await loaded;
    return page;
  }

  async close() {
    this.#process.removeAllListeners("exit");
    await Promise.all([once(this.#process, "exit"), this.send("Browser.close")]);
  }
}

class Page {
  problems = []; // uncaught exceptions, and dialogs

  constructor(browser, targetId, sessionId) {
    this.send = (method, params) => browser.send(method, params, sessionId);
    this.close = () => browser.send("Target.closeTarget", { targetId });
    browser.on(`Runtime.exceptionThrown ${sessionId}`, ({ exceptionDetails: details }) =>
      this.problems.push(details.exception?.description ?? details.text));
    browser.on(`Page.javascriptDialogOpening ${sessionId}`, ({ message }) => {
      this.problems.push(`dialog: ${message}`);
      this.send("Page.handleJavaScriptDialog", { accept: false });
    });
  }

  // Calls `action` in the page. Its arguments and its result travel as JSON.
  async evaluate(action, ...args) {
    const { result, exceptionDetails } = await this.send("Runtime.evaluate", {
      expression: `(${action})(...${JSON.stringify(args)})`,
      awaitPromise: true,
      returnByValue: true,
    });
    if (exceptionDetails) throw new Error(exceptionDetails.exception.description);
    return result.value;
  }

  resize(width, height) {
    const metrics = { width, height, deviceScaleFactor: 1, mobile: false };
    return this.send("Emulation.setDeviceMetricsOverride", metrics);
  }

  hover({ x, y }) {
    return this.send("Input.dispatchMouseEvent", { type: "mouseMoved", x, y });
  }

  async click({ x, y }) {
    await this.hover({ x, y });
    for (const type of ["mousePressed", "mouseReleased"])
      await this.send("Input.dispatchMouseEvent", { type, x, y, button: "left", clickCount: 1 });
  }

  // `key` is a character, or a name such as "Escape".
  async press(key, { control = false } = {}) {
    const text = { Enter: "\r" }[key] ?? (key.length === 1 && !control ? key : undefined);
    const modifiers = control ? 2 : 0;
    await this.send("Input.dispatchKeyEvent", { type: "keyDown", key, text, modifiers });
    await this.send("Input.dispatchKeyEvent", { type: "keyUp", key, modifiers });
  }

  async type(text) {
    for (const key of text) await this.press(key);
  }

  // A PNG.
  async screenshot() {
    return Buffer.from((await this.send("Page.captureScreenshot")).data, "base64");
  }
}
