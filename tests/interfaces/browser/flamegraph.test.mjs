// The flame graph under real clicks and keys. `make test-browser` runs this in each browser.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { GO, GO_V2, generated, graph, profile, query, text } from "./graphs.mjs";
import { click, find, hover, look, page, press, search, texts, view } from "./page.mjs";

const small = () => graph(profile({
  "main;parse;parse;lex": 30, "main;parse": 20, "main;net/http.(*conn).serve;lex": 10, "main;wait": 40,
}));
const WHOLE = "100 / 100 / 10 50 40 / 10 30 / 30";
const PARSE = "100 / 100 / 100 / 60 / 60";
const MATCH = "#e879f9";

const tower = (rows) => graph(profile({ [Array.from({ length: rows }, (_, i) => `f${i + 1}`).join(";")]: 3, g: 1 }));
const escaped = (markup) => markup.replaceAll("&", "&amp;").replaceAll('"', "&quot;");
const isWithin = (inner, top, bottom) => inner.top >= top - 1 && inner.bottom <= bottom + 1;

// "1.25s (53.19%)" for the samples that have a frame like this.
function amountInSql(source, glob) {
  return query(`SELECT printf('%s (%.2f%%)', pprof_humanize(sum(value * has), unit),
                              100.0 * sum(value * has) / sum(value))
    FROM (SELECT value, unit, stack GLOB '${glob}' AS has FROM pprof_samples(${source}))`);
}

// Zooming

view("a click zooms in, and a click on a caller or on the same box zooms out", small, async () => {
  assert.equal((await look()).shape, WHOLE);
  await click(await find("parse"));
  const zoomed = await look();
  assert.equal(zoomed.shape, PARSE);
  assert.deepEqual(texts(zoomed).sort(), ["all", "lex", "main", "parse", "parse"]);
  assert.equal(zoomed.zoomed, "parse50 (50.00%), self 20 (20.00%)");
  assert.ok(Math.abs(zoomed.zoomOutline.y - zoomed.boxes[2].y) < 1);
  await click(zoomed.boxes[3]);
  assert.equal((await look()).shape, "100 / 100 / 100 / 100 / 100");
  await click({ ...zoomed.boxes[3], x: 50 });
  assert.equal((await look()).shape, PARSE);
  await click(await find("all"));
  assert.equal((await look()).shape, WHOLE);
});

view("a double click zooms in", small, async () => {
  await click(await find("parse"), { count: 2 });
  assert.equal((await look()).shape, PARSE);
});

view("the button resets zoom and search", small, async () => {
  const before = await look();
  assert.ok(before.reset.disabled);
  await search("lex");
  await click(await find("parse"));
  await click(before.reset);
  assert.deepEqual(await look(), before);
});

view("the button resets the other view too", small, async () => {
  const { bottomUp, reset } = await look();
  await click(await find("parse"));
  for (const button of [bottomUp, reset, bottomUp]) await click(button);
  assert.equal((await look()).shape, WHOLE);
});

const needle = () => graph(profile({ a: 1e15, "b;c": 1e13, "b;d;e": 1e11, "b;d;f;g": 7, "b;d;f;h": 3 }));
view("a deep zoom is exact", needle, async () => {
  await search("^h");
  const { shape, tooltip } = await press("Enter");
  assert.equal(shape, "100 / 100 / 100 / 100 / 70 30");
  assert.equal(tooltip.text, "h3 (3.0e-13%), self 3 (3.0e-13%)");
});

// Keys and fingers

view("arrow keys move, Enter zooms and Escape goes back", small, async () => {
  const moves = [
    ["Down", "all100"], ["Down", "main100"], ["Down", "parse50"], ["Right", "wait40"], ["Right", "wait40"],
    ["Left", "parse50"], ["Down", "parse30"], ["Left", "lex10"], ["Up", "net/http.(*conn).serve10"],
    ["Right", "parse50"],
  ];
  for (const [arrow, start] of moves) {
    const { tooltip } = await press(`Arrow${arrow}`);
    assert.ok(tooltip.text.startsWith(`${start} (`), `${tooltip.text} after ${arrow}`);
  }
  const { focusOutline, boxes } = await look();
  assert.ok(Math.abs(focusOutline.x - boxes[3].x) < 1 && Math.abs(focusOutline.y - boxes[3].y) < 1);
  assert.equal((await press("Enter")).shape, PARSE);
  await search("lex");
  assert.equal((await press("ArrowDown", "ArrowDown", "Enter")).shape, "100 / 100 / 100 / 100 / 100");
  assert.equal((await press("Escape")).shape, PARSE);
  const whole = await press("Escape");
  assert.deepEqual([whole.shape, whole.found], [WHOLE, "2 matches: 40 (40.00%)"]);
  assert.equal((await press("Escape")).found, "");
});

view("arrow keys pass over slivers unless Shift is down", () => graph(profile({ a: 2e6, b: 1, c: 1e6 })), async () => {
  assert.match((await press("ArrowDown", "ArrowDown", "ArrowRight")).tooltip.text, /^c/);
  const { tooltip, focusOutline } = await press("Shift+ArrowLeft");
  assert.equal(tooltip.text, "b1 (0.000033%), self 1 (0.000033%)");
  assert.ok(focusOutline.width >= 2);
});

const LONG = `very::${"long".repeat(70)}::name`;
const wordy = () => graph(profile({ [LONG]: 1, z: 1 }), "NULL", profile({ z: 1 }));
view("a tap shows the whole tooltip", wordy, async () => {
  const { x, y } = await find("name");
  await page.touchscreen.tap(Math.floor(x), Math.floor(y));
  const { tooltip } = await look();
  assert.equal(tooltip.text,
    `${LONG}1 (50.00%), self 1 (50.00%)\nthis call path is not in the base, +50.00 points\nabsolute change +1`);
  const bottom = await page.evaluate(() => Number(document.documentElement.getAttribute("height")));
  assert.ok(isWithin(tooltip, 0, bottom) && tooltip.left >= 0 && tooltip.right <= 360);
}, { width: 360 });

// Only Chromium can act as a phone, or change its colour scheme.
const inChromium = process.env.BROWSER === "chromium" ? view : () => {};

inChromium("on a phone the text keeps its size and the controls fit", () => graph(GO_V2, "NULL", GO), async () => {
  await page.waitForFunction(() => innerWidth === 360 && visualViewport.scale === 1);
  const { input, previous, next, bottomUp, reset } = await look();
  for (const { left, right, top, bottom } of [input, previous, next, bottomUp, reset])
    assert.ok(left >= 0 && right <= 360 && right - left >= 29 && bottom - top >= 29);
}, { width: 360, isMobile: true, hasTouch: true });

// Searching

view("a search counts each sample once", small, async () => {
  const expected = {
    parse: "2 matches: 50 (50.00%)", "parse|lex": "4 matches: 60 (60.00%)", "^l": "2 matches: 40 (40.00%)",
    "t/h": "1 match: 10 (10.00%)", Lex: "No match", all: "No match", "  wait ": "1 match: 40 (40.00%)",
    "   ": "", lex: "2 matches: 40 (40.00%)",
  };
  for (const [typed, found] of Object.entries(expected)) {
    assert.equal(await search(typed), found, typed);
    await page.keyboard.press("Escape");
  }
  await press("Control+f");
  await page.keyboard.type("le.");
  assert.deepEqual((await look()).boxes.filter(({ fill }) => fill === MATCH).map(({ row }) => row), [3, 4]);
  await click(await find("wait"));
  assert.equal((await look()).found, "2 matches: 40 (40.00%)");
});

view("an invalid expression is said to be one, unless it is found as text", small, async () => {
  assert.match(await search("lex["), /^Invalid expression: unterminated character class$/i);
  assert.equal(await search("(*conn)"), "1 match: 10 (10.00%)");
});

view("a slow expression does not freeze the page", () => graph(profile({ ["x".repeat(80)]: 1, y: 1 })), async () => {
  assert.equal(await search("^(\\w+\\.?)+alloc$"), "The expression takes too long");
  assert.equal(await search("^y"), "1 match: 1 (50.00%)");
});

const strict = () => `<meta http-equiv="Content-Security-Policy" content="worker-src 'none'">${small()}`;
view("where workers are forbidden a search is for text", strict, async () => {
  await click(await find("all"));
  assert.match(await search("http."), /^1 match: 10 \(10.00%\), as plain text. .* cannot run here$/);
});

view("a search of a comparison agrees with SQL on both sides", () => graph(GO_V2, "NULL", GO), async () => {
  for (const isBottomUp of [false, true]) {
    for (const name of ["malloc", "regexp", "gcDrain"]) {
      const [ours, base] = [GO_V2, GO].map((source) => amountInSql(source, `*${name}*`).replace("(0.00%)", "(0%)"));
      assert.equal((await search(name)).split(": ")[1], `${ours}, base ${base}`);
    }
    if (!isBottomUp) await click((await look()).bottomUp);
  }
});

const CROWD = generated(40_000, "'main;f' || i || iif(i % 3, ';time.Now', ';g') || iif(i = 777, ';Mutex', '')");
view("a search sees boxes that are too narrow to draw, and Enter goes to them", () => graph(CROWD), async () => {
  assert.equal(await search("time\\.Now"), `26,667 matches: ${amountInSql(CROWD, "*time.Now*")}`);
  assert.equal(await search("Mutex"), "1 match: 1 (0.0025%)");
  assert.equal((await look()).boxes.filter(({ fill }) => fill === MATCH).length, 1);
  assert.deepEqual(texts(await press("Enter")).sort(), ["Mutex", "all", "f777", "g", "main"]);
});

const thin = () => graph(profile({ a: 5e5, "b;Mutex": 1, "c;d": 5e5, "e;Mutex": 2 }));
view("the mark of a thin match opens that match", thin, async () => {
  await search("Mutex");
  const marks = (await look()).boxes.filter(({ fill }) => fill === MATCH);
  assert.equal(marks.length, 2);
  for (const [{ x, y }, miss, value] of [[marks[0], 0, 1], [marks[0], 2, 1], [marks[1], -1, 2]]) {
    await click({ x: x + miss, y });
    assert.ok((await look()).zoomed.startsWith(`Mutex${value} (`));
    await press("Escape");
  }
  await hover({ x: marks[0].x + 6, y: marks[0].y });
  assert.match((await look()).tooltip.text, /^d/);
  await page.touchscreen.tap(Math.floor(marks[0].x + 6), Math.floor(marks[0].y));
  assert.match((await look()).zoomed, /^Mutex1 /);
});

view("buttons go to the next and the previous match", small, async () => {
  const { previous, next } = await look();
  assert.ok(previous.disabled && next.disabled);
  await search("parse|lex");
  assert.match((await look()).zoomed, /goes to the next match/);
  for (const [button, place] of [[next, 1], [next, 2], [previous, 1], [previous, 4]]) {
    await click(button);
    assert.equal((await look()).found, `${place} of 4 matches: 60 (60.00%)`);
  }
  assert.match((await press("Enter")).found, /^3 of 4/);
});

view("Enter goes through the matches from the widest, also outside the zoom", small, async () => {
  await click(await find("wait"));
  await search("lex");
  for (const [key, place, value] of [["Enter", 1, 30], ["Enter", 2, 10], ["Enter", 1, 30], ["Shift+Enter", 2, 10]]) {
    const { found, tooltip, focusOutline } = await press(key);
    assert.equal(found, `${place} of 2 matches: 40 (40.00%)`);
    assert.ok(tooltip.text.startsWith(`lex${value} (`) && focusOutline.width >= 80);
  }
});

const long = `${"x".repeat(5000)}end`;
view("a search sees all of a long name", () => graph(profile({ [`a;${long}`]: 1, [`b;${long}`]: 2, c: 1 })),
  async () => assert.equal(await search("xend"), "2 matches: 3 (75.00%)"));

view("a search of mixed signs gives their sum", () => graph(profile({ "m;up": 1e6, "m;down": -3e6, "m;bit": -1 })),
  async () => {
    assert.equal(await search("m"), "1 match: -2000001 (-50.00%)");
    assert.equal(await search("bit"), "1 match: -1 (-0.000025%)");
  });

// 1,100 stacks of 1,000 frames each, of which the last 100 stacks are the narrowest.
const OVER = generated(1100, `printf('s%04d', i) || replace(printf('%.*c', 998, 'x'), 'x', ';f') || ';leaf' || i`,
  "iif(i <= 1000, 10, 1)");
view("past a million boxes the cut is marked and shares are lower bounds", () => graph(OVER), async () => {
  assert.equal(await search("leaf"), "at least 999 matches: at least 9990 (98.91%)");
  assert.equal(await search("s1100"), "No match outside the cut boxes");
  const [all] = (await look()).boxes;
  await hover({ x: all.right - 4, y: all.y + 18 });
  assert.equal((await look()).tooltip.text, "(cut)100 (0.99%)");
  await click((await look()).bottomUp);
  assert.match((await look()).zoomed, /the farthest are cut/);
  assert.equal(await search("^s0001"), "at least 0 matches: at least 10 (0.10%)");
  await search("^leaf7$");
  assert.equal((await press("Enter")).tooltip.text, "leaf7self 10 (0.10%)");
});

// Views and comparisons

view("the bottom-up view starts from the leaves", small, async () => {
  await click((await look()).bottomUp);
  assert.equal((await look()).shape, "100 / 40 20 40 / 10 30 20 40 / 10 30 / 30");
  assert.match((await look()).zoomed, /^Self values/);
  await click(await find("lex"));
  assert.equal((await look()).zoomed, "lexself 40 (40.00%)");
  await hover(await find("net/http.(*conn).serve"));
  assert.equal((await look()).tooltip.text, "net/http.(*conn).serveself of lex on this path: 10 (10.00%)");
  await click((await look()).bottomUp);
  assert.equal((await look()).shape, WHOLE);
});

const reversed = (source) => `pprof_filter(${source}, 'reverse')`;
const bothWays = () => `<p>${graph(GO_V2, "NULL", GO)}<p>${graph(reversed(GO_V2), "NULL", reversed(GO))}`;
view("the bottom-up view of a comparison is that of the reversed stacks", bothWays, async () => {
  await click((await look()).bottomUp);
  const [turned, expected] = [await look(0), await look(1)];
  assert.deepEqual([turned.shape, texts(turned)], [expected.shape, texts(expected)]);
});

const callers = () => graph(reversed(profile({ "m;a": 1 })), "NULL", "NULL", "'reversed'");
view("reversed stacks have no self and no other view", callers, async () => {
  await hover(await find("m"));
  const { zoomed, tooltip, bottomUp } = await look();
  assert.match(zoomed, /^Callees are above callers/);
  assert.deepEqual([tooltip.text, bottomUp], ["m1 (100.00%)", undefined]);
});

const grown = () => graph(profile({ a: 50, b: 950 }), "NULL", profile({ a: 10, b: 10 }));
view("the legend switches between the change in share and the absolute change", grown, async () => {
  const hueOfA = async () => {
    const { fill } = (await look()).boxes[1];
    return fill.slice(1, 3) > fill.slice(5) ? "red" : "blue";
  };
  assert.equal(await hueOfA(), "blue");
  await click((await look()).measures[1]);
  assert.equal(await hueOfA(), "red");
  await hover(await find("a"));
  assert.match((await look()).tooltip.text, /, -45.00 points\nabsolute change \+40, to 5.00 times the base$/);
  await press("Shift+Tab", "Enter");
  assert.equal(await hueOfA(), "blue");
});

const changed = () => graph(profile({ "m;a": 3, "m;b": 1 }), "NULL", profile({ "m;a": 1, "m;b": 2, "m;c;a": 1 }));
view("what only the base has can be searched and zoomed to", changed, async () => {
  assert.equal((await look()).shape, "80 20 / 80 20 / 60 20 20 / 20");
  assert.equal(await search("a"), "2 matches: 3 (75.00%), base 2 (50.00%)");
  assert.equal(await search("c"), "1 match: 0 (0%), base 1 (25.00%)");
  await click(await find("paths only in base"));
  assert.deepEqual(texts(await look()), ["paths only in base", "m", "c", "a"]);
  await hover(await find("a"));
  assert.equal((await look()).tooltip.text, "athis call path is only in the base: 1 (25.00%)");
});

// The script and the markup each have their own code for places, colours and words.
const AGREEING = {
  "a comparison": [GO_V2, "NULL", GO],
  "an absolute change": [GO, "NULL", GO_V2, "'absolute'"],
  "a difference": [`(SELECT pprof_merge(column1, column2) FROM (VALUES ('testdata/go-heap-after.pb.gz', 1),
    ('testdata/go-heap-before.pb.gz', -1)))`, "'inuse_space'", "NULL"],
  "fractions": [`CAST(${text("a;b 12.5\na;c 0.125\nd 3\n")} AS BLOB)`, "NULL", profile({ "a;b": 1, e: 799 })],
  "a finer base": [profile({ "a;b": 20, d: 1 }), "NULL", `CAST(${text("a;b 12.5\nd 3\n")} AS BLOB)`, "'absolute'"],
};
for (const [name, args] of Object.entries(AGREEING)) {
  const twice = () => `<p>${graph(...args, "'width=624'")}<p>${graph(...args, "'width=624'", "'static'")}`;
  view(`the script draws ${name} as the markup does`, twice, async () => {
    const boxes = await page.evaluate(() => {
      const [live, still] = document.querySelectorAll(".pprof-flamegraph");
      const surface = live.querySelector(".pprof-surface");
      return [...still.querySelectorAll(".pprof-boxes rect")].map((rect) => {
        const { x, y } = rect.getBBox();
        const { left, top } = surface.getBoundingClientRect();
        surface.dispatchEvent(new PointerEvent("pointermove", { clientX: left + x + 1, clientY: top + y + 5 }));
        const path = [...live.querySelectorAll("path")].find((each) => each.isPointInFill(new DOMPoint(x + 1, y + 5)));
        return [
          [live.querySelector(".pprof-tooltip").textContent, path.getAttribute("fill")],
          [rect.textContent.replace("\n", ""), rect.getAttribute("fill")],
        ];
      });
    });
    assert.ok(boxes.length > 3);
    for (const [drawn, written] of boxes) assert.deepEqual(drawn, written);
  }, { height: 1200 });
}

// Tall graphs

view("in a tall graph the controls follow, and so does the tooltip after a wheel", () => tower(2000), async () => {
  await hover({ x: 300, y: 300 });
  const first = (await look()).tooltip.text;
  await page.mouse.wheel({ deltaY: 360 });
  await page.waitForFunction(() => scrollY >= 360);
  const scrolled = await look();
  assert.notEqual(scrolled.tooltip.text, first);
  assert.ok(scrolled.tooltip.text.startsWith(`${scrolled.labels.find(({ y }) => Math.abs(y - 300) <= 9).text}3 (`));
  await page.evaluate(() => scrollTo(0, 30_000));
  assert.ok(isWithin((await look()).input, 0, 56));
  await click(await find("f1680"));
  const { zoomed, zoomOutline } = await look();
  assert.ok(zoomed.startsWith("f16803 (75.00%)") && isWithin(zoomOutline, 56, 600));
  for (const name of ["^f5$", "^f1999$"]) {
    await search(name);
    const { focusOutline, tooltip } = await press("Enter");
    assert.ok(isWithin(focusOutline, 56, 600) && isWithin(tooltip, 0, 600), name);
  }
});

view("slash scrolls to the field", () => `<p>${small()}<p style="height: 3000px">`, async () => {
  await click(await find("wait"));
  await page.evaluate(() => scrollTo(0, 2000));
  const { input } = await press("/");
  assert.equal(await page.evaluate(({ x, y }) => document.elementFromPoint(x, y)?.localName, input), "input");
});

const scrolling = () => `<div style="margin-top: 50px; height: 300px; overflow: auto">${tower(100)}</div>`;
view("in a scrolling container the controls and the last row's tooltip are in sight", scrolling, async () => {
  await page.evaluate(() => document.querySelector("div").scrollTo(0, 500));
  await hover({ x: 300, y: 345 });
  const { tooltip, input } = await look();
  assert.ok(isWithin(tooltip, 50, 350) && isWithin(input, 50, 106));
});

// Labels and names

view("labels keep their size and fit their boxes at any width", () => graph(GO), async () => {
  const heights = new Set();
  for (const [width, label] of [[2400, "crypto/sha256.Sum256"], [1200, "sha256.Sum256"], [600, "Sum256"]]) {
    await page.setViewport({ width, height: 600 });
    const { top, bottom } = await find(label);
    heights.add(Math.round(bottom - top));
    const { labels, boxes } = await look();
    for (const { left, right, y, text: each } of labels)
      assert.ok(boxes.some((box) => Math.abs(box.y - y) < 4 && box.left <= left && right <= box.right + 1), each);
  }
  assert.equal(heights.size, 1);
});

const clones = () => graph(profile({ "search::(anonymous namespace)::Build": 6, "ns::resize.isra.0": 7, z: 87 }));
view("a short label has the function's own name", clones,
  async () => assert.deepEqual(texts(await look()), ["all", "resize.isra.0", "Build", "z"]));

const HOSTILE = [
  "<script>alert(1)</script>", "</title></metadata></svg><img src=x onerror=alert(2)>", "]]><!-- &lt \"'",
  "__proto__", "caf\u00e9 \u{1f525}",
];
const hostile = () => graph(profile({ [`${HOSTILE.join(";")};a\t\x01\x1b\u0085\ufffe\uffff`]: 1 }), "NULL", "NULL",
  text(`title=${HOSTILE.join("")}`));
for (const [place, make] of [["alone", hostile], ["in a page", () => `<p>${hostile()}`]]) {
  view(`names stay text ${place}`, make, async () => {
    const names = [...HOSTILE, "a\\x09\\x01\\x1b\\u0085\\ufffe\\uffff"];
    assert.deepEqual(texts(await look()), ["all", ...names]);
    for (const name of names) {
      await click(await find(name));
      const { tooltip, zoomed } = await look();
      assert.ok(tooltip.text.startsWith(`${name}1 (100.00%)`) && zoomed.startsWith(name));
    }
    assert.equal(await search("<script>"), "1 match: 1 (100.00%)");
    assert.equal(await page.evaluate(() => document.querySelectorAll("script, img").length), 1);
  });
}

// Embedding

const dark = () => `<style>body { background: #111; color: #eee } div, input { margin: 9px }
  svg { fill: currentColor; stroke: currentColor }</style>
  <script>window.before = Object.keys(window)</script>
  <input id="own"><form onsubmit="alert('submitted')">${small()}</form><p>${small()}
  <p>${graph(profile({ a: 1 }), "NULL", "NULL", "'static'")}`;
view("several in a dark page leave each other and the page alone", dark, async () => {
  const second = await look(1);
  await click(await find("parse"));
  await page.keyboard.type("/lex");
  await press("Enter");
  assert.deepEqual(await look(1), second);
  await click(await find("wait", 1));
  await press("Escape");
  await click({ x: 40, y: 25 });
  await page.keyboard.type("a/b");
  const first = await look();
  assert.deepEqual([first.shape, first.found, first.tooltip], [PARSE, "1 of 2 matches: 40 (40.00%)", undefined]);
  const traces = await page.evaluate(() => ({
    typed: document.getElementById("own").value,
    ids: document.querySelectorAll("svg[id], svg [id]").length,
    globals: Object.keys(window).filter((name) => name !== "before" && !window.before.includes(name)),
    strayRules: [...document.styleSheets].slice(1)
      .flatMap((sheet) => [...sheet.cssRules].flatMap((rule) => (rule.media ? [...rule.cssRules] : rule)))
      .filter((rule) => !rule.selectorText.startsWith(".pprof-flamegraph")).length,
    inks: [...new Set([...document.querySelectorAll("text")]
      .map((each) => getComputedStyle(each).fill + getComputedStyle(each).stroke))],
  }));
  const inks = ["rgb(24, 24, 27)none", "rgb(82, 82, 91)none"];
  assert.deepEqual(traces, { typed: "a/b", ids: 0, globals: [], strayRules: 0, inks });
});

const themes = () => `<p>${small()}<p>${graph(profile({ a: 1 }), "NULL", "NULL", "'static'")}`;
inChromium("it follows a dark scheme unless it is static", themes, async () => {
  await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
  const colours = await page.evaluate(() => [...document.querySelectorAll(".pprof-flamegraph")].map((root) =>
    ["rect", "text", ".pprof-labels text"].map((part) => getComputedStyle(root.querySelector(part)).fill).join(" ")));
  await page.emulateMediaFeatures([]);
  assert.deepEqual(colours, [
    "rgb(20, 24, 29) rgb(230, 234, 238) rgb(0, 0, 0)", "rgb(255, 255, 255) rgb(24, 24, 27) rgb(24, 24, 27)",
  ]);
});

const framed = (sandbox, svg, width) => `<iframe sandbox="${sandbox}" style="border: 0" width="${width}"
  height="${svg.match(/height="(\d+)"/)[1]}" srcdoc="${escaped(`<body style="margin: 0">${svg}`)}"></iframe>`;
const inFrame = () => framed("allow-scripts allow-same-origin", small(), 700);
view("it works in a frame of its own height", inFrame, async () => {
  await click(await find("parse"));
  assert.equal(await search("w.it"), "1 match: 40 (40.00%)");
  assert.equal((await look()).shape, PARSE);
});

view("an expression runs in a notebook's sandbox", () => framed("allow-scripts", small(), 700), async () => {
  await click({ x: 100, y: 50 });
  await page.keyboard.type("^w.it");
  await page.frames()[1].waitForFunction(() => document.querySelector("output").value === "1 match: 40 (40.00%)");
});

for (const [width, hasSmallLabels] of [[360, false], [1150, true]]) {
  const scriptless = () => framed("allow-same-origin", graph(GO), width);
  view(`without scripts it has labels at ${width} pixels`, scriptless, async () => {
    const labels = texts(await look());
    assert.ok(labels.includes("all") && labels.includes("main.checkout"));
    assert.equal(labels.includes("Marshal"), hasSmallLabels);
  });
}

// The viewer's frame

const FLAME = readFileSync("ext/js/viewer/flame.js", "utf8");
const viewer = () => `<body style="margin: 0"><script type="module">${FLAME}
  window.heard = [];
  window.flame = new Flame({ label: "Graph", onChoose: (name) => heard.push(name), onEscape: () => heard.push(27) });
  addEventListener("drop", ({ dataTransfer }) => heard.push(dataTransfer.files[0].name));
  document.body.append(flame.element, document.createElement("button"));</script>`;
const show = (svg) => page.evaluate((each) => window.flame.show(each), svg);
const mark = (name) => page.evaluate((each) => window.flame.mark(each), name);
const inViewer = (...args) => page.frames()[1].evaluate(...args);
const row = (number, x = 600) => ({ x, y: 82 + 18 * number + 9 });

async function hear(...expected) {
  await page.waitForFunction((count) => window.heard.length >= count, {}, expected.length);
  assert.deepEqual(await page.evaluate(() => window.heard.splice(0)), expected);
}

const markedRows = (rows) => page.frames()[1].waitForFunction((expected) => expected ===
  [...document.querySelector(".pprof-marked").innerHTML.matchAll(/M\d+ (\d+)/g)].map(([, y]) => y / 18).sort().join(),
{}, rows);

view("the viewer hears of exact names, and of an Escape that is left over", viewer, async () => {
  const names = ["all", "(cut)", "a\\x01\\u0085\\x5c", "a\x01\t\u0085\uffff.<b>&lt"];
  await show(graph(profile({ [names.join(";")]: 1 })));
  for (let number = 0; number <= names.length; number++) await click(row(number));
  await hear(...names);
  await show(small());
  for (const key of ["ArrowDown", "Enter", "ArrowDown", "Enter", "Escape", "Escape"]) await page.keyboard.press(key);
  await hear("main", 27);
  await show(graph(profile({ a: 0 })));
  await page.keyboard.press("Escape");
  await hear(27);
});

view("the viewer's mark outlines one function in each graph that it shows", viewer, async () => {
  const steps = await page.evaluate(() => history.length);
  await mark("lex");
  await Promise.all([show(tower(9)), show(small())]);
  await markedRows("3,4");
  await mark("le");
  await markedRows("");
  await mark("parse");
  await page.evaluate(() => document.body.append(window.flame.element));
  await show(graph(profile({ "a;b;c;d;parse": 1, z: 1e6 })));
  await markedRows("5");
  await mark(null);
  await markedRows("");
  await mark("parse");
  await show(small());
  await markedRows("2,3");
  assert.deepEqual(await inViewer(() => [innerHeight, document.querySelectorAll("svg:not(svg svg)").length]), [184, 1]);
  assert.equal(await page.evaluate(() => history.length), steps);
});

view("a graph that the viewer shows while it is hidden is drawn once it is not", viewer, async () => {
  await page.evaluate(() => (document.body.hidden = true));
  await mark("lex");
  await show(small());
  await page.evaluate(() => (document.body.hidden = false));
  await markedRows("3,4");
  await page.frames()[1].waitForFunction(() => document.querySelector(".pprof-labels").textContent.includes("wait"));
});

view("files that are dropped on the viewer's frame go to the page, and so does Tab", viewer, async () => {
  await show(small());
  const isLeftToBrowser = await inViewer(() => ["dragover", "drop"].map((type) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["a 1"], "a.folded"));
    return document.body.dispatchEvent(new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true }));
  }));
  assert.deepEqual(isLeftToBrowser, [false, false]);
  await hear("a.folded");
  await click(row(0));
  for (let i = 0; i < 3; i++) await page.keyboard.press("Tab");
  await page.waitForFunction(() => document.activeElement.localName === "button");
});

const image = () => `<img width="100%" src="data:image/svg+xml,${encodeURIComponent(small())}">`;
view("as an image it keeps its height at any width", image, async () => {
  assert.equal(await page.evaluate(() => document.images[0].height), Number(small().match(/height="(\d+)"/)[1]));
}, { width: 400 });
