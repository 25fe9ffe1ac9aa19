// Opens documents in the browser that BROWSER names, and tells what a graph has on the screen.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { launch } from "./browser.mjs";

const { BROWSER, SCREENSHOTS } = process.env;
const folder = mkdtempSync(join(tmpdir(), "pprof-browser-"));
const browser = await launch(BROWSER);
const page = await browser.newPage();
await page.bringToFront();
let problems = [];
page.on("pageerror", ({ message }) => {
  if (!message.startsWith("Content-Security-Policy")) problems.push(message); // a notice of Firefox's
});
page.on("dialog", (dialog) => {
  problems.push(`dialog: ${dialog.message()}`);
  dialog.dismiss();
});
mkdirSync(SCREENSHOTS, { recursive: true });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true, maxRetries: 5 });
});

export { page };

// A test of the document that `make` gives, which must raise no exception and no dialog. It ends with
// a screenshot.
export function view(name, make, body, viewport = {}) {
  test(`${BROWSER}: ${name}`, { timeout: 300_000 }, async () => {
    const stem = `${BROWSER}-${name.replace(/\W+/g, "-")}`;
    const contents = make();
    const isPage = !contents.startsWith("<svg");
    const path = join(folder, stem + (isPage ? ".html" : ".svg"));
    writeFileSync(path, isPage ? `<!doctype html><meta charset="utf-8">${contents}` : contents);
    problems = [];
    await page.mouse.move(0, 0);
    await page.setViewport({ width: 1200, height: 600, ...viewport });
    await page.goto(pathToFileURL(path).href, { timeout: 0 });
    try {
      await body();
      assert.deepEqual(problems, []);
    } finally {
      await page.screenshot({ path: join(SCREENSHOTS, `${stem}.png`) });
    }
  });
}

// Runs in the page. Each thing has the middle and the edges of its place in the window.
async function inspect(index) {
  const frame = document.querySelector("iframe");
  const root = (frame?.contentDocument ?? document).querySelectorAll(".pprof-flamegraph")[index];
  do await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  while (root.querySelector("output")?.textContent.startsWith("Searching"));
  const origin = frame?.getBoundingClientRect() ?? { x: 0, y: 0 };
  const place = ({ x, y, width, height }) => {
    const [left, top] = [origin.x + x, origin.y + y];
    return { left, top, width, right: left + width, bottom: top + height, x: left + width / 2, y: top + height / 2 };
  };
  const shown = (selector) => [...root.querySelectorAll(selector)].flatMap((element) => {
    const area = element.getBoundingClientRect();
    const { textContent: text, disabled } = element;
    const { fill, display } = getComputedStyle(element);
    return area.height > 0 && display !== "none" ? [{ ...place(area), text, disabled, fill }] : [];
  });
  const [plot] = shown(".pprof-surface");
  const boxes = !plot ? [] : [...root.querySelectorAll(".pprof-boxes path")].flatMap((path) =>
    [...path.getAttribute("d").matchAll(/M(\d+) (\d+)H(\d+)/g)].map(([, left, y, right]) => ({
      ...place({ x: plot.left - origin.x + +left, y: plot.top - origin.y + +y, width: right - left, height: 17 }),
      row: y / 18,
      fill: path.getAttribute("fill"),
    }))).sort((a, b) => a.row - b.row || a.left - b.left);
  const rows = [];
  for (const { row, width } of boxes) (rows[row] ??= []).push(Math.round((100 * (width + 1)) / plot.width));
  const [previous, next, bottomUp, reset] = ["previous", "next", "bottom-up", "reset"]
    .map((name) => shown(`.pprof-${name}`)[0]);
  return {
    boxes, previous, next, bottomUp, reset,
    measures: shown(".pprof-measure"),
    shape: rows.map((widths) => widths.join(" ")).join(" / "), // the percentages of the width, by row
    labels: shown(".pprof-labels text"),
    found: root.querySelector("output")?.textContent,
    zoomed: root.querySelector(".pprof-zoomed")?.textContent,
    input: shown("input")[0],
    tooltip: shown(".pprof-tooltip")[0],
    zoomOutline: shown(".pprof-zoom")[0],
    focusOutline: shown(".pprof-focus")[0],
  };
}

// The graph at `index`, which may be in the page's frame.
export const look = (index = 0) => page.evaluate(inspect, index);

export const texts = ({ labels }) => labels.map((label) => label.text);

export async function find(text, index = 0) {
  const label = (await look(index)).labels.find((each) => each.text === text);
  assert.ok(label, `no label reads ${text}`);
  return label;
}

export const hover = ({ x, y }) => page.mouse.move(Math.floor(x), Math.floor(y));

export const click = ({ x, y }, options) => page.mouse.click(Math.floor(x), Math.floor(y), options);

// Keys such as "Enter" and "Shift+Enter". Returns a look at what they leave.
export async function press(...keys) {
  for (const key of keys) {
    const [last, modifier] = key.split("+").reverse();
    if (modifier) await page.keyboard.down(modifier);
    await page.keyboard.press(last);
    if (modifier) await page.keyboard.up(modifier);
  }
  return look();
}

// As if pasted over what the field has. Returns what was found.
export async function search(text) {
  await page.keyboard.down("Control");
  await page.keyboard.press("f");
  await page.keyboard.up("Control");
  await page.evaluate((value) => {
    const input = (document.querySelector("iframe")?.contentDocument ?? document).activeElement;
    input.value = value;
    input.dispatchEvent(new Event("input"));
  }, text);
  return (await look()).found;
}
