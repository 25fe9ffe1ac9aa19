// The flame graph under real clicks and keys. `make test-browser` runs this. All profiles but those
// in testdata/ are synthetic.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";

import { Browser } from "./chromium.mjs";

const { PPROF_EXTENSION, SQLITE3, SCREENSHOTS } = process.env;
const folder = mkdtempSync(join(tmpdir(), "pprof-browser-"));
const browser = new Browser(folder);
mkdirSync(SCREENSHOTS, { recursive: true });
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true, maxRetries: 5 });
});

function query(sql) {
  const options = { input: `.load '${PPROF_EXTENSION}'\n${sql};`, maxBuffer: Infinity };
  return execFileSync(SQLITE3, ["-bail", "-list", "-noheader"], options).toString().trim();
}

// SQL for a profile of these stacks and values.
function profile(stacks) {
  const hex = (text) => `CAST(x'${Buffer.from(text).toString("hex")}' AS TEXT)`;
  const rows = Object.entries(stacks).map(([stack, value]) => `(${hex(stack)}, ${value})`);
  return `(SELECT pprof_build(column1, column2) FROM (VALUES ${rows}))`;
}

const graph = (...args) => query(`SELECT pprof_flamegraph(${args})`);
const GO = "'testdata/go-cpu.pb.gz'";
const SMALL = graph(profile({
  "main;parse;parse;lex": 30, "main;parse": 20, "main;net/http.(*conn).serve;lex": 10, "main;wait": 40,
}));

// A test of one document, which must raise no exception and no dialog. It ends with a screenshot.
function view(name, contents, options, body) {
  test(name, { timeout: 300_000 }, async () => {
    const stem = name.replace(/\W+/g, "-");
    const isPage = !contents.startsWith("<svg");
    const path = join(folder, stem + (isPage ? ".html" : ".svg"));
    writeFileSync(path, isPage ? `<!doctype html><meta charset="utf-8">${contents}` : contents);
    const page = await browser.open(pathToFileURL(path).href, options);
    try {
      await body(page);
      assert.deepEqual(page.problems, []);
    } finally {
      writeFileSync(join(SCREENSHOTS, `${stem}.png`), await page.screenshot());
      await page.close();
    }
  });
}

// What is on the screen in the graph at `index`, which may be in the page's frame.
function look(page, index = 0) {
  return page.evaluate(async (index) => {
    await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    const frame = document.querySelector("iframe");
    const root = (frame?.contentDocument ?? document).querySelectorAll(".pprof-flamegraph")[index];
    const origin = frame?.getBoundingClientRect() ?? { x: 0, y: 0 };
    const shown = (selector) => [...root.querySelectorAll(selector)].flatMap((element) => {
      const { x, y, width, height } = element.getBoundingClientRect();
      const { textContent: text, disabled } = element;
      const place = { x: origin.x + x + width / 2, y: origin.y + y + height / 2, width, height };
      return height > 0 ? [{ ...place, text, disabled, fill: getComputedStyle(element).fill }] : [];
    });
    const boxes = shown(".pprof-boxes rect");
    return {
      boxes,
      widths: boxes.map((box) => Math.round((100 * box.width) / boxes[0].width)),
      labels: shown(".pprof-labels text"),
      status: root.querySelector("output")?.textContent,
      input: shown("input")[0],
      reset: shown("button")[0],
      tooltip: shown(".pprof-tooltip")[0],
    };
  }, index);
}

const texts = ({ labels }) => labels.map((label) => label.text);

async function find(page, text, index = 0) {
  const label = (await look(page, index)).labels.find((each) => each.text === text);
  assert.ok(label, `no label reads ${text}`);
  return label;
}

async function search(page, text) {
  await page.press("Escape");
  await page.press("/");
  await page.type(text);
  return (await look(page)).status;
}

const WHOLE = [100, 100, 10, 10, 50, 30, 30, 40];
const PARSE = [100, 100, 100, 60, 60];

view("a click zooms in, and a click on a caller or on the same box zooms out", SMALL, {}, async (page) => {
  assert.deepEqual((await look(page)).widths, WHOLE);
  await page.click(await find(page, "parse"));
  const zoomed = await look(page);
  assert.deepEqual(zoomed.widths, PARSE);
  assert.deepEqual(texts(zoomed), ["all", "main", "parse", "parse", "lex"]);
  assert.equal(zoomed.status, "50 (50.00%), self 20 (20.00%)");
  await page.click(zoomed.boxes[3]);
  assert.deepEqual((await look(page)).widths, [100, 100, 100, 100, 100]);
  await page.click(zoomed.boxes[3]);
  assert.deepEqual((await look(page)).widths, PARSE);
  await page.click(await find(page, "all"));
  assert.deepEqual((await look(page)).widths, WHOLE);
});

view("the button and Escape both reset", SMALL, {}, async (page) => {
  const before = await look(page);
  assert.ok(before.reset.disabled);
  for (const reset of [() => page.click(before.reset), () => page.press("Escape")]) {
    await search(page, "lex");
    await page.click(await find(page, "parse"));
    await page.hover({ x: 1, y: 1 });
    await reset();
    assert.deepEqual(await look(page), before);
  }
});

view("a search counts each sample once", SMALL, {}, async (page) => {
  const expected = {
    parse: "Matched 50.00%", "parse|lex": "Matched 60.00%", "^l": "Matched 40.00%",
    "(*conn)": "Matched 10.00%", "t/h": "Matched 10.00%", Lex: "No match", all: "No match",
    lex: "Matched 40.00%",
  };
  for (const [text, status] of Object.entries(expected))
    assert.equal(await search(page, text), status, text);
  const { boxes } = await look(page);
  const marked = boxes.flatMap((box, i) => (box.fill === boxes[0].fill ? [] : [i]));
  assert.deepEqual(marked, [3, 6]);
  await page.press("f", { control: true });
  await page.type("wait");
  await page.click(await find(page, "parse"));
  assert.equal((await look(page)).status, "Matched 40.00%");
});

view("a search of a real profile agrees with SQL", graph(GO), { height: 600 }, async (page) => {
  const share = query(`SELECT printf('%.2f', 100.0 * sum(value * (stack LIKE '%malloc%')) / sum(value))
                       FROM pprof_samples(${GO})`);
  assert.equal(await search(page, "malloc"), `Matched ${share}%`);
});

view("a tooltip has the value and stays in a narrow window", SMALL, { width: 320 }, async (page) => {
  await page.hover((await look(page)).boxes.at(-1));
  const { tooltip } = await look(page);
  assert.equal(tooltip.text, "wait40 (40.00%), self 40 (40.00%)");
  assert.ok(tooltip.x + tooltip.width / 2 <= 320);
  await page.hover({ x: 1, y: 1 });
  assert.equal((await look(page)).tooltip, undefined);
});

view("labels keep their size and fit their boxes at any width", graph(GO), {}, async (page) => {
  const heights = new Set();
  for (const [width, label] of [[2400, "crypto/sha256.Sum256"], [1200, "sha256.Sum256"], [600, "Sum256"]]) {
    await page.resize(width, 600);
    heights.add((await find(page, label)).height);
    const { labels, boxes } = await look(page);
    for (const { x, y, width: length, text } of labels) {
      const holds = (box) => Math.abs(box.y - y) < 4 && Math.abs(box.x - x) <= (box.width - length) / 2;
      assert.ok(boxes.some(holds), `${text} at ${width}`);
    }
  }
  assert.equal(heights.size, 1);
});

const NEEDLE = profile({ a: 1e15, "b;c": 1e13, "b;d;e": 1e11, "b;d;f;g": 7e8, "b;d;f;h": 3e8 });
view("a deep zoom is exact", graph(NEEDLE), {}, async (page) => {
  await page.click((await look(page)).boxes[2]);
  await page.click((await look(page)).boxes[3]);
  await page.click((await look(page)).boxes[4]);
  assert.deepEqual((await look(page)).widths, [100, 100, 100, 100, 70, 30]);
});

const HOSTILE = [
  "<script>alert(1)</script>", "</title></svg><img src=x onerror=alert(2)>", "]]><!-- &lt \"'",
  "__proto__", "caf\u00e9 \u{1f525}",
];
const hostile = graph(profile({ [`${HOSTILE.join(";")};a\x01\x1b\u0085\ufffe\uffff`]: 1 }));
for (const [place, contents] of [["alone", hostile], ["in a page", `<p>${hostile}`]]) {
  view(`names stay text ${place}`, contents, {}, async (page) => {
    const names = [...HOSTILE, "a\\x01\\x1b\\u0085\\ufffe\\uffff"];
    assert.deepEqual(texts(await look(page)), ["all", ...names]);
    for (const name of names) {
      await page.hover(await find(page, name));
      assert.ok((await look(page)).tooltip.text.startsWith(`${name}1 (100.00%)`));
    }
    await page.click((await look(page)).input);
    assert.equal(await search(page, "<script>"), "Matched 100.00%");
    assert.equal(await page.evaluate(() => document.querySelectorAll("script, img").length), 1);
  });
}

const long = `${"x".repeat(5000)}end`;
view("a search sees all of a long name", graph(profile({ [`a;${long}`]: 1, [`b;${long}`]: 2, c: 1 })), {},
  async (page) => assert.equal(await search(page, "xend"), "Matched 75.00%"));

const CROWD = `(WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 60000)
                SELECT pprof_build('f' || i, 1) FROM n)`;
view("a search says that boxes were left out", graph(CROWD), {}, async (page) => {
  await page.type("/f");
  const status = await page.evaluate(() => document.querySelector("output").textContent);
  assert.equal(status, "Matched 83.33% in the boxes drawn"); // 49,999 of 60,000
});

const changed = graph(profile({ "m;a": 3, "m;b": 1 }), "NULL", profile({ "m;a": 1, "m;b": 2, "m;c": 1 }));
view("what only the base has can be zoomed to, and has no share", changed, {}, async (page) => {
  assert.equal(await search(page, "m"), "Matched 100.00%");
  assert.equal(await search(page, "c"), "Matched 0.00%");
  await page.click(await find(page, "only in base"));
  assert.deepEqual(texts(await look(page)), ["only in base", "m", "c"]);
  await page.press("Escape");
  assert.deepEqual((await look(page)).widths, [100, 100, 75, 25, 25, 25, 25]);
});

view("a search of mixed signs gives their sum", graph(profile({ "m;up": 1, "m;down": -3 })), {},
  async (page) => assert.equal(await search(page, "m"), "Matched -50.00%"));

const TWICE = `<style>body { background: #111; color: #eee } div, input { margin: 9px }</style>
  <script>const before = new Set(Object.keys(window))</script>
  <input id="own"><form onsubmit="alert('submitted')">${SMALL}</form><p>${SMALL}`;
view("two in a page leave each other and the page alone", TWICE, {}, async (page) => {
  const second = await look(page, 1);
  await page.click(await find(page, "parse"));
  await page.type("/lex");
  await page.press("Enter");
  assert.deepEqual(await look(page, 1), second);
  await page.click(await find(page, "wait", 1));
  await page.press("Escape");
  await page.click({ x: 40, y: 25 });
  await page.type("a/b");
  const first = await look(page);
  assert.deepEqual([first.widths, first.status], [PARSE, "Matched 40.00%"]);
  const traces = await page.evaluate(() => ({
    typed: document.getElementById("own").value,
    ids: document.querySelectorAll("svg[id], svg [id]").length,
    globals: Object.keys(window).filter((name) => !before.has(name)),
    strayRules: [...document.styleSheets].slice(1)
      .flatMap((sheet) => [...sheet.cssRules].flatMap((rule) => (rule.media ? [...rule.cssRules] : rule)))
      .filter((rule) => !rule.selectorText.startsWith(".pprof-flamegraph")).length,
  }));
  assert.deepEqual(traces, { typed: "a/b", ids: 0, globals: [], strayRules: 0 });
});

const srcdoc = `<body style="margin: 0">${SMALL}`.replaceAll("&", "&amp;").replaceAll('"', "&quot;");
const FRAME = `<iframe sandbox="allow-scripts allow-same-origin" style="border: 0" width="700"
  height="${SMALL.match(/height="(\d+)"/)[1]}" srcdoc="${srcdoc}"></iframe>`;
view("it works in a frame of its own height", FRAME, {}, async (page) => {
  await page.click(await find(page, "lex"));
  assert.equal(await search(page, "wait"), "Matched 40.00%");
  assert.deepEqual((await look(page)).widths, WHOLE);
});

for (const [width, hasSmallLabels] of [[360, false], [1200, true]]) {
  view(`without scripts it has labels at ${width} pixels`, graph(GO), { width, scripts: false }, async (page) => {
    const labels = await page.evaluate(() => [...document.querySelectorAll("text")]
      .filter((text) => text.getBoundingClientRect().height > 0).map((text) => text.textContent));
    assert.deepEqual(labels.slice(0, 3), ["cpu: 2.35s", "Width is share; callers are above callees.", "all"]);
    assert.ok(labels.includes("main.checkout"));
    assert.equal(labels.includes("Marshal"), hasSmallLabels);
  });
}

const image = `<img width="100%" src="data:image/svg+xml,${encodeURIComponent(SMALL)}">`;
view("as an image it keeps its height at any width", image, { width: 400 }, async (page) => {
  const height = await page.evaluate(() => document.images[0].height);
  assert.equal(height, Number(SMALL.match(/height="(\d+)"/)[1]));
});
