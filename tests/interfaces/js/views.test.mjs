// Every view, on both engines. The figures of Go's profiles are those of `go tool pprof`.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test, { afterEach } from "node:test";
import { page, scratch, screenshot, user } from "./session.mjs";
import { startView } from "./view.mjs";

const CPU = "testdata/go-cpu.pb.gz";
const HEAPS = ["testdata/go-heap-after.pb.gz", "testdata/go-heap-before.pb.gz"];
const RUNS = ["main", "branch"].flatMap((side) => [1, 2, 3, 4, 5].map((run) => `testdata/runs/${side}/${run}.pb.gz`));
const ENDLESS = "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT";

function synthetic(name, text) {
  writeFileSync(join(scratch, name), text);
  return join(scratch, name);
}

// Ten seconds of `perf script`, with a sample of 100 ms for each thread in every tenth of a second. One thread
// always draws. The other parses for five seconds, and then packs.
const TIMED = synthetic("timed.txt", Array.from({ length: 100 }, (_, tick) => (
  [["painter", 1, "draw"], ["worker", 2, tick < 50 ? "parse" : "pack"]].map(([thread, tid, leaf]) => (
    `${thread} 1/${tid} ${(100 + tick / 10).toFixed(6)}: 100000000 cpu-clock:\n`
    + `\t${leaf.length}${tid}0 ${leaf}+0x1 (/bin/app)\n\t100 main+0x1 (/bin/app)\n\n`)).join(""))).join(""));

const shell = (path, sql) => (
  execFileSync(process.env.SQLITE3 ?? "sqlite3", ["-bail", path, `.load ${process.env.PPROF_EXTENSION}`, sql]));

function storeOf(name, inserts) {
  rmSync(join(scratch, name), { force: true });
  shell(join(scratch, name), `CREATE VIRTUAL TABLE profiles USING pprof_store; ${inserts}`);
  return join(scratch, name);
}

/** Synthetic runs, numbered `i` from 0. Each has 100 samples, and in the later half 50 more in `slow`. */
const seriesOf = (runs, time, tags) => storeOf(`${runs}.db`, `
  INSERT INTO profiles(profile, time, tags) WITH n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n LIMIT ${runs})
  SELECT CAST('main;a 60' || char(10) || 'main;b 40' || char(10)
              || CASE WHEN i >= ${runs / 2} THEN 'main;slow 50' || char(10) ELSE '' END AS BLOB), ${time}, ${tags}
  FROM n`);

const STORE = storeOf("history.db", `
  INSERT INTO profiles(profile, tags)
  SELECT path, json_object('version', CASE WHEN path GLOB '*branch*' THEN 'v8' ELSE 'v7' END)
  FROM pprof_files('testdata/runs/*/*.pb.gz');
  INSERT INTO profiles(profile) VALUES ('${HEAPS[0]}')`);

let server;
afterEach(async () => {
  await server?.stop();
  server = undefined;
});

const ENGINES = {
  async page(...paths) {
    await user.visit();
    await user.upload(...paths);
  },
  async view(...paths) {
    server = await startView(...paths);
    await page.goto(server.url);
    await page.waitForSelector("#hot-rows tr");
    await user.idle();
  },
};

/** A test that runs on each engine, and is given the way to open files with it. */
function both(name, body) {
  for (const [engine, open] of Object.entries(ENGINES)) test(`${engine}: ${name}`, () => body(open, engine));
}

const hot = () => user.rows("#hot");
const hotNames = async () => (await hot()).map((row) => row[4]);
const summary = () => user.text("#summary .body");
const alerts = () => user.text('[role="alert"]');
const optionOf = (menu, text) => page.$eval(menu,
  ({ options }, wanted) => [...options].find((each) => each.text.includes(wanted)).value, text);
const pick = async (menu, text) => user.choose(menu, await optionOf(menu, text));

async function labelsIn(section) {
  const graph = await user.graph(section);
  return graph.evaluate(() => Array.from(document.querySelectorAll(".pprof-labels text"), (text) => text.textContent));
}

both("the table has every function, and can be sorted and searched", async (open) => {
  await open(CPU);
  assert.equal(await summary(), "2.35s of cpu.");
  assert.deepEqual((await hot())[0], ["540ms", "23.0%", "540ms", "23.0%", "main.cheapest"]);
  await page.$eval("#hot-scroller", (scroller) => { scroller.scrollTop = scroller.scrollHeight; });
  await page.waitForSelector("#hot-more:not(:has(button))");
  assert.equal(new Set(await hotNames()).size, 166);

  await user.press("#hot-head", "Cum");
  assert.deepEqual((await hot())[0], ["0", "0.0%", "2.24s", "95.3%", "main.main"]);
  await user.type("#search", "MAIN.CHE");
  assert.deepEqual(await hotNames(), ["main.checkout", "main.cheapest"]);
  await user.press("#hot-head", "Cum");
  assert.deepEqual(await hotNames(), ["main.cheapest", "main.checkout"]);
  await user.choose("#sample_type", "samples");
  assert.equal(await summary(), "235 samples.");
});

both("a function is chosen in every view, and Back takes each step back", async (open, engine) => {
  await open(CPU);
  const graph = await user.graph("#flamegraph");
  const label = await graph.waitForSelector("::-p-xpath(//*[text()='main.checkout'])");
  const { x, y } = await label.boundingBox();
  await page.mouse.click(x + 5, y + 5);
  await page.waitForSelector("#chosen:not([hidden])");
  await user.idle();
  assert.equal(await user.text("#chosen .body"), "flat 0 (0.0%), cum 800ms (34.0%)");
  assert.equal(await user.text("#hot [aria-current] .name"), "main.checkout");
  await screenshot(`flamegraph-${engine}`);

  await user.press("#tabs", "Callers and callees");
  assert.deepEqual((await labelsIn("#callers")).slice(0, 3), ["all", "main.checkout", "main.serve.func1"]);
  const callees = await labelsIn("#callees");
  assert.ok(["main.cheapest", "crypto/sha256.Sum256"].every((name) => callees.includes(name)));
  assert.ok(!callees.includes("main.serve.func1"));
  await screenshot(`calls-${engine}`);

  await user.press("#hot", "main.cheapest");
  assert.equal((await labelsIn("#callers"))[1], "main.cheapest");
  await user.back();
  assert.equal((await labelsIn("#callers"))[1], "main.checkout");
  await user.back();
  assert.equal(await user.text('#tabs [aria-selected="true"]'), "Flame graph");
  await user.back();
  assert.equal(await user.text("#chosen"), "");
});

both("a function's lines come with their source", async (open, engine) => {
  await open(CPU, ...engine === "view" ? ["--source-path", "testdata/shop"] : []);
  await user.press("#hot", "main.cheapest");
  await user.press("#tabs", "Source");
  const source = readFileSync("testdata/shop/main.go", "utf8");
  const line57 = async () => (await user.rows("#lines")).find(([, , line]) => line === "57");
  if (engine === "page") {
    assert.deepEqual(await line57(), ["200ms", "540ms", "57", ""]);
    assert.match(await user.text("#lines .body"), /^Its source was not found/);
    await page.$eval("#source-picker", (picker, text) => {
      Object.defineProperty(picker, "files", { value: [new File([text], "shop/main.go")] });
      picker.dispatchEvent(new Event("change"));
    }, source);
    await user.idle();
  }
  assert.deepEqual(await line57(), ["200ms", "540ms", "57", source.split("\n")[56]]);
  await screenshot(`source-${engine}`);
});

both("labels and functions become filters, which are chips", async (open, engine) => {
  await open(CPU);
  await user.press("#tabs", "Labels");
  assert.deepEqual((await user.rows("#labels")).map((row) => row.slice(0, 3)),
    [["1.44s", "61.3%", "/search"], ["800ms", "34.0%", "/checkout"], ["110ms", "4.7%", "(none)"]]);
  await user.press("#labels", "(none)");
  assert.match(await summary(), /^110ms /);
  await user.back();
  await user.press("#labels", "/checkout");
  assert.equal(await summary(), "800ms (34.0%) out of 2.35s of cpu.");
  await user.press("#hot", "main.cheapest");
  await user.press("#chosen", "Hide");
  assert.deepEqual((await hot())[0], ["540ms", "67.5%", "800ms", "100.0%", "main.checkout"]);
  assert.deepEqual(await user.texts("#chips li"), ["tagfocus route=/checkout ×", "hide main.cheapest ×"]);
  await screenshot(`labels-${engine}`);
  await user.click("#chips button");
  await user.click("#chips button");
  await user.press("#chosen", "Ignore");
  assert.match(await summary(), /^1\.81s /);

  await user.type("#filter-pattern", "a(b\n");
  assert.match(await alerts(), /bad pattern 'a\(b'/);
  assert.deepEqual(await hot(), []);
  await user.click("#chips li:last-child button");
  assert.equal(await alerts(), "");
});

both("a drag narrows every view, and two ranges are compared", async (open, engine) => {
  await open(TIMED);
  assert.deepEqual(await user.texts("#timeline .lanes span"), ["2 threads", "painter", "worker"]);
  await user.drag("#timeline", 0.605, 0.802);
  assert.deepEqual(await user.texts("#chips li"), ["time 6 to 8 s ×"]);
  assert.deepEqual((await hot()).map((row) => [row[0], row[4]]), [["2s", "draw"], ["2s", "pack"], ["0", "main"]]);
  assert.deepEqual(await labelsIn("#flamegraph"), ["all", "main", "draw", "pack"]);

  await user.drag("#timeline", 0.299, 0.103, { isBase: true });
  assert.deepEqual((await hot()).slice(0, 2),
    [["+2s", "+50.0", "+2s", "+50.0", "pack"], ["-2s", "-50.0", "-2s", "-50.0", "parse"]]);
  await user.press("#hot", "pack");
  await screenshot(`timeline-${engine}`);
  await user.click("#swap");
  assert.deepEqual((await hot())[0], ["-2s", "-50.0", "-2s", "-50.0", "pack"]);
  await user.choose("#base", "");

  await user.press("#timeline", "Zoom in");
  assert.equal((await user.texts("#timeline .axis span"))[0], "1 s");
  await user.press("#timeline", "worker");
  assert.deepEqual(await hotNames(), ["parse", "main"]);
});

both("the later of two files is compared with the earlier, and they can be swapped", async (open) => {
  await open(...HEAPS);
  await pick("#base", "before");
  await user.choose("#sample_type", "inuse_space");
  const change = async () => (await hot())[0].filter((_, column) => column % 4 === 0);
  assert.deepEqual(await change(), ["+1.55MB", "main.checkout"]);
  await user.click("#swap");
  assert.deepEqual(await change(), ["-1.55MB", "main.checkout"]);
  assert.match(await summary(), /The base is the later of the two/);
});

both("a base of another kind is neither offered nor kept", async (open) => {
  await open(...HEAPS, CPU);
  await pick("#profile", "after");
  assert.ok(!(await page.$eval("#base", (menu) => menu.textContent)).includes("go-cpu"));
  await pick("#base", "before");
  await pick("#profile", "go-cpu");
  assert.equal(await user.value("#base"), "");
  assert.ok((await labelsIn("#flamegraph")).includes("main.cheapest"));
});

both("a store's history marks its change, and a click on that names the cause", async (open, engine) => {
  await open(STORE);
  assert.equal(await summary(), "8.42s of cpu in 10 runs.");
  assert.match(await user.text("#changes .body"), /^2026-12-25 19:21:46 main\.validateCoupon grew from 0 /);
  await user.click("#history .marks button");
  assert.equal(await summary(),
    "6.11s of cpu in 5 runs of 10, against a base of 2.31s of cpu in 5 runs of 10.");
  assert.match(await user.text("#causes li:first-child"), /^main\.validateCoupon grew from 0 \(0\.0%\) to 438ms /);
  assert.equal(await user.text("#chosen-name"), "main.validateCoupon");
  await screenshot(`history-${engine}`);

  await user.press("#chosen", "Ignore");
  assert.doesNotMatch(await user.text("#causes, #changes"), /validateCoupon/);
  await user.click("#chips li:last-child button");
  await pick("#profile", "version=v8");
  await pick("#base", "version=v7");
  assert.match(await user.text("#causes li:first-child"), /^main\.validateCoupon grew/);
  await user.choose("#ready", "regression_test");
  await user.click("#run");
  assert.match(await user.text('#query [role="alert"]'), /^regression test failed[^]*main\.validateCoupon/);
  await user.click("#swap");
  assert.equal(await alerts(), "");
});

both("runs of one time can be told apart", async (open) => {
  await open(seriesOf(20, "'2026-01-01'", "NULL"));
  assert.match(await user.text("#hot-note"), /^Values are sums over 20 runs/);
  await user.click("#history .marks button");
  assert.equal(await summary(), "1500 samples in 10 runs of 20, against a base of 1000 samples in 10 runs of 20.");
  await user.drag("#history", 0.41, 0.59);
  assert.match(await summary(), /^500 samples in 4 runs of 20,/);
  assert.equal(await user.text("#flamegraph .note"), "Sums over 4 runs. The base is scaled to 4 runs.");
  await user.click("#chips button");
  await user.click("#swap");
  assert.equal(await summary(), "1000 samples in 10 runs of 20, against a base of 2500 samples in 20 runs.");
});

test("a long history is thinned, and a click on its change compares the nearest runs", async () => {
  const tags = "json_object('id', i, 'app', 'shop', CASE WHEN i % 100 THEN 'stable' ELSE 'canary' END, json('true'))";
  await ENGINES.page(seriesOf(6000, "1767225600 + i / 4", tags));
  assert.equal(await summary(), "300000 samples in 2,000 runs of 6,000.");
  assert.equal(await user.text("#history .note"), "One run in 3; zoom in to see all.");
  await user.click("#history .marks button");
  assert.match(await user.text("#causes .body"), /^slow grew from 0 \(0\.0%\) to 50 \(33\.3%\) a run/);
  assert.match(await summary(), /^299400 samples in 1,996 runs of 6,000, against a base of 199600 samples in 1,996 /);
  assert.deepEqual(await page.$$eval("#profile option", (all) => all.map(({ text }) => text.replace(/.*: /, ""))),
    ["samples · 6,000 runs", "samples, canary=true · 60 runs", "samples, stable=true · 5,940 runs"]);
  await pick("#profile", "canary");
  assert.equal(await summary(), "7500 samples in 60 runs.");
});

test("a frame without a function is filtered by its name, and its binary's functions are not", async () => {
  const sample = (ms, frame) => `app 1 1.0: ${ms}000000 cpu-clock:\n\t${ms}0 ${frame}\n\t9 main+0x1 (/bin/app)\n\n`;
  await ENGINES.page(synthetic("nameless.txt", sample(4, "[unknown] (/lib/libc.so)")
    + sample(2, "memcpy+0x1 (/lib/libc.so)") + sample(1, "[unknown] ([unknown])")));
  await user.press("#hot", "[libc.so]");
  await user.press("#chosen", "Ignore");
  assert.deepEqual(await hotNames(), ["memcpy", "<unknown>", "main"]);
  await user.press("#hot", "<unknown>");
  await user.press("#chosen", "Focus");
  assert.equal(await summary(), "1ms (14.3%) out of 7ms of cpu-clock.");
});

test("a label keeps just its own samples, whatever is in its value", async () => {
  const values = ["a,b", "a", "k=v", "[x,y", "1", "12", "1:20"];
  const path = join(scratch, "labels.pb");
  shell(":memory:", `
    SELECT writefile('${path}', pprof_merge(pprof_filter(CAST('f 1' AS BLOB), 'tag=k=' || value), key + 1))
    FROM json_each('${JSON.stringify(values)}')`);
  await ENGINES.page(path);
  await user.press("#tabs", "Labels");
  for (const [i, value] of values.entries()) {
    await user.press("#labels", value);
    assert.deepEqual([await user.text("#chips span"), (await hot())[0][0]], [`k=${value}`, String(i + 1)]);
    await user.back();
  }
  await user.choose("#filter-kind", "tagignore");
  await user.type("#filter-pattern", "k=^1\n");
  assert.match(await summary(), /^10 /);
});

test("sample types that have no name, or the same one, can be chosen", async () => {
  // This is profile.proto: the types n, n and one without a name, and one sample whose values are 1, 2 and 3.
  const bytes = Buffer.from("0a020801 0a020801 0a00 12051203010203 3200 32016e".replaceAll(" ", ""), "hex");
  await ENGINES.page(synthetic("types.pb", bytes));
  await user.choose("#sample_type", "n");
  assert.equal(await summary(), "1 n.");
  for (const [title, total] of [["(at position 1)", "2 n."], ["(unnamed)", "3 samples."]]) {
    await pick("#sample_type", title);
    assert.equal(await summary(), total);
  }
});

test("a name may have the character 0 in it", async () => {
  // This is profile.proto: one sample of 1, in the function "a\0b".
  const bytes = "0a00 120408011001 2206080122020801 2a0408011001 3200 3203610062";
  await ENGINES.page(synthetic("zero.pb", Buffer.from(bytes.replaceAll(" ", ""), "hex")));
  await user.click("#hot-rows tr");
  assert.equal(await user.text("#chosen .body"), "flat 1 (100.0%), cum 1 (100.0%)");
});

test("a zoom that leaves no samples can be undone", async () => {
  await ENGINES.page(TIMED);
  await user.go({ zoomSeconds: "6,8", filter: "focus=parse" });
  assert.equal(await user.text("#timeline"), "");
  await user.click('#chips [aria-label^="Remove zoom"]');
  assert.deepEqual(await user.texts("#timeline .lanes span"), ["worker"]);
});

test("a long name loses its packages before its own part", async () => {
  const name = `example.com/${"deep/".repeat(30)}shop.(*Cart).Total`;
  await ENGINES.page(synthetic("long.txt", `${name} 1\n`));
  assert.deepEqual(await page.$eval("#hot-rows button", (button) => (
    [button.scrollWidth <= button.clientWidth + 1, button.lastChild.textContent])), [true, "shop.(*Cart).Total"]);
});

test("a reload keeps the view and the user's query", async () => {
  await ENGINES.view(CPU);
  await user.press("#hot", "main.cheapest");
  await user.write("SELECT 'mine'");
  await page.reload();
  await page.waitForSelector("#chosen:not([hidden])");
  assert.deepEqual([await user.text("#chosen-name"), await user.value("#sql")], ["main.cheapest", "SELECT 'mine'"]);
});

both("files have a history too, and those that are ticked are runs", async (open) => {
  await open(...RUNS);
  assert.match(await user.text("#changes .body"), /main\.validateCoupon grew/);
  await user.drag("#history", 0.01, 0.49);
  assert.equal(await summary(), "2.31s of cpu in 5 runs of 10.");
  await user.click("#input-count");
  await page.waitForSelector("#input-rows tr");
  for (const row of [1, 2, 3, 4, 5]) {
    for (const side of [1, 2]) await user.click(`#input-rows tr:nth-child(${row}) td:nth-child(${side}) input`);
  }
  assert.equal(await summary(), "6.11s of cpu in 5 runs, against a base of 2.31s of cpu in 5 runs.");
  assert.match(await user.text("#causes li:first-child"), /^main\.validateCoupon grew/);
});

both("the SQL of every view runs in the editor, and the user's own query stays", async (open) => {
  await open(STORE);
  await user.write("SELECT 'mine'");
  await user.click("#history .marks button");
  const tried = new Set();
  for (const tab of ["Flame graph", "Callers and callees", "Source", "Labels"]) {
    await user.press("#tabs", tab);
    const shown = await page.$$eval("section:has(.sql)", (all) => all.filter((each) => each.checkVisibility())
      .map(({ id }) => id));
    for (const id of shown.filter((each) => !tried.has(each))) {
      tried.add(id);
      await user.click(`#${id} .sql`);
      await user.click("#run");
      assert.equal(await alerts(), "", id);
      assert.ok((await user.rows("#result")).length > 0, id);
    }
  }
  assert.equal(tried.size, 11);
  await user.choose("#ready", "hot_functions");
  await user.write("SELECT 'edited'");
  await user.choose("#ready", "");
  assert.equal(await user.value("#sql"), "SELECT 'mine'");
});

both("every ready query runs or asks for what it lacks", async (open) => {
  await open(...HEAPS);
  await pick("#base", "before");
  for (const file of readdirSync("sql")) {
    await user.choose("#ready", file.replace(".sql", ""));
    assert.equal(await user.value("#sql"), readFileSync(`sql/${file}`, "utf8"));
    await user.click("#run");
    assert.doesNotMatch(await alerts(), /syntax|no such|mismatch|bind/, file);
  }
  await user.choose("#ready", "heap_growth");
  await user.type('[name=":limit"]', "1");
  await user.click("#run");
  assert.deepEqual((await user.rows("#result")).map(([name]) => name), ["main.checkout"]);
});

both("fields offer names and keys, and each query has its own", async (open) => {
  await open(CPU);
  async function offered(field) {
    await page.focus(`[name=":${field}"]`);
    await page.waitForSelector("#fields datalist option");
    return page.$eval("#fields datalist", ({ options }) => Array.from(options, ({ value }) => value));
  }
  await user.choose("#ready", "cost_by_label");
  assert.deepEqual(await offered("key"), ["route"]);
  await user.type('[name=":key"]', "route");
  await user.click("#run");
  assert.deepEqual((await user.rows("#result"))[0], ["/search", "1.44s", "61.3"]);
  await user.click("#exact");
  assert.deepEqual((await user.rows("#result"))[0], ["/search", "1440000000", "61.3", "nanoseconds"]);
  await user.choose("#sample_type", "samples");
  assert.equal(await user.text("#answer"), "");

  await user.choose("#ready", "timeline");
  assert.equal(await user.value('[name=":key"]'), "");
  await user.choose("#ready", "hot_lines");
  assert.ok((await offered("function")).includes("main.checkout"));
});

both("a demangled name from the table is found by the views and the queries", async (open) => {
  await open(synthetic("mangled.txt", "main;_ZN4shop5priceEi 3\n"));
  await user.press("#hot", "shop::price");
  assert.deepEqual(await labelsIn("#callers"), ["all", "shop::price", "main"]);
  await user.choose("#ready", "callers_and_callees");
  await user.click("#run");
  assert.deepEqual((await user.rows("#result"))[0].slice(0, 3), ["caller", "main", "3"]);
});

both("a query can be stopped, or run by a double click, and the user's tables stay", async (open) => {
  await open(CPU);
  await user.write("CREATE TEMP TABLE mine AS SELECT 7");
  await page.click("#run", { count: 2 });
  await user.idle();
  const graph = await user.graph("#flamegraph");
  const stops = [
    () => page.click("#stop"),
    () => page.keyboard.press("Escape"),
    () => graph.$eval("svg", (svg) => svg.focus()).then(() => page.keyboard.press("Escape")),
  ];
  for (const stop of stops) {
    await user.write(`${ENDLESS} count(*) FROM n`);
    await page.click("#run");
    await stop();
    await user.idle();
    assert.equal(await alerts(), "Stopped. Try again");
    assert.deepEqual(await user.run("SELECT * FROM mine"), [["7"]]);
  }
});

both("names stay text", async (open) => {
  const name = "</script></svg><img src=x onerror=alert(1)>'\"),(";
  await open(synthetic("<img src=x>'.txt", `main;${name} 3\n=1+1 2\n"é",b 1\n`));
  await user.press("#hot", name);
  assert.deepEqual(await labelsIn("#callers"), ["all", name, "main"]);
  await user.press("#chosen", "Focus");
  assert.deepEqual(await hotNames(), [name, "main"]);
  assert.deepEqual(await user.texts("#chips span"), [name]);
  await user.run('SELECT name AS "<img>", -flat AS n, NULL AS z FROM pprof_top(:profile) LIMIT 2 OFFSET 1');
  assert.equal(await page.$("img"), null);
  assert.deepEqual(await user.savedBy(() => user.click("#save-csv")),
    { name: "rows.csv", text: `<img>,n,z\r\n'=1+1,-2,\r\n"""é"",b",-1,\r\n` });
});

both("it works by keyboard alone", async (open) => {
  async function tabTo(selector) {
    const isThere = () => page.evaluate((wanted) => document.activeElement.matches(wanted), selector);
    for (let i = 0; i < 60 && !await isThere(); i++) await page.keyboard.press("Tab");
    assert.ok(await isThere(), selector);
  }
  await open(TIMED);
  await tabTo("#timeline .surface");
  await user.keys("Shift", "PageDown");
  await user.keys("Enter");
  assert.deepEqual(await hotNames(), ["draw", "parse", "main"]);
  await tabTo("#hot-rows button");
  await user.keys("ArrowDown");
  await user.keys("Enter");
  assert.equal(await user.text("#chosen-name"), "parse");
  await tabTo("#tabs button");
  await user.keys("End");
  await user.keys("Enter");
  await tabTo("#labels .name button");
  await user.keys("Enter");
  assert.equal((await user.texts("#chips li")).length, 2);
  await tabTo("#sql");
  await user.keys("Control", "Enter");
  assert.equal(await user.text("#count"), "4 rows");
});

test("every view fits a phone", async () => {
  await page.setViewport({ width: 360, height: 2200 });
  for (const [name, path] of [["timeline", TIMED], ["history", STORE]]) {
    await ENGINES.page(path);
    await user.click(name === "history" ? "#history .marks button" : "#hot-rows tr");
    for (const tab of ["Labels", "Source", "Flame graph", "Callers and callees"]) {
      await user.press("#tabs", tab);
      assert.ok(await page.$eval("html", (html) => html.scrollWidth <= html.clientWidth), tab);
    }
    await screenshot(`phone-${name}`);
  }
});
