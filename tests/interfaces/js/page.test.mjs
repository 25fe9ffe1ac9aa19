// What only the page of `make page` does: opening, removing and saving files. Also the rows of the editor.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import test, { beforeEach } from "node:test";
import { BROWSER, page, scratch, screenshot, user } from "./session.mjs";
import { PAGE } from "./user.mjs";

const COUNTING = "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n";
const ONLY_CHROMIUM = { skip: BROWSER !== "chromium" && "only Chromium emulates it" };

const total = () => user.text("#summary .body");
const alerts = () => user.text('[role="alert"]');

beforeEach(() => user.visit());

test("the example makes way for the user's own files", async () => {
  await user.click("#example");
  assert.equal(await total(), "2.35s of cpu.");
  const { name, text } = await user.savedBy(() => user.press("#flamegraph", "Save SVG"));
  assert.equal(name, "flamegraph.svg");
  assert.match(text, /<svg[^]*main\.cheapest/);
  await user.drop({ "a.txt": "main 1\n" });
  assert.equal(await user.text("#input-count"), "1 file open");
});

test("a merge has each file once, dot files too, and says which it leaves out", async () => {
  await user.drop({
    "a[1].txt": "main;f 1\n", ".hidden": "main;f 2\n", "notes.zip": "PK\x03\x04 and so on", "b.txt": "main;f 4\n",
    "copy.txt": "main;f 4\n",
  });
  assert.equal(await total(), "7 samples in 3 runs.");
  assert.match(await user.text("#bad-inputs"), /^Left out: notes\.zip: .*zip archive/);
  assert.match(await user.text("#notices"), /^copy\.txt.*b\.txt/);
  await user.click("#bad-inputs button");
  assert.equal(await user.text("#bad-inputs"), "");

  await user.click("#input-count");
  await page.waitForSelector("#input-rows tr");
  await user.click('[aria-label="Remove b.txt"]');
  assert.equal(await total(), "3 samples in 2 runs.");
  await user.click('[aria-label="Remove .hidden"]');
  await user.click('[aria-label="Remove a[1].txt"]');
  assert.deepEqual([await user.text("#views"), await user.text("#example")], ["", "Open the example"]);
});

test("files of one name are all kept, and each folder's are a choice", async () => {
  await user.drop({ "old/1": "f 1\n", "old/2": "f 2\n", "new/1": "f 4\n" });
  await user.drop({ "new/1": "f 8\n" });
  assert.equal(await total(), "8 samples.");
  await user.choose("#profile", "new/* (samples)");
  await user.choose("#base", "old/* (samples)");
  assert.equal(await total(), "12 samples in 2 runs, against a base of 3 samples in 2 runs.");
  assert.equal((await user.rows("#hot"))[0][0], "+4.50");
});

test("a file and a folder can be dropped from the disk", ONLY_CHROMIUM, async () => {
  await user.dropPaths("testdata/go-cpu.pb.gz");
  assert.equal(await total(), "2.35s of cpu.");
  await user.dropPaths("testdata/runs");
  await user.choose("#profile", "runs/main/* (cpu)");
  assert.equal(await total(), "2.31s of cpu in 5 runs.");
});

test("a load that was stopped can be taken up again", async () => {
  await page.evaluate(() => {
    document.getElementById("example").click();
    document.dispatchEvent(new KeyboardEvent("keydown", { key: "Escape" }));
  });
  assert.equal(await alerts(), "Stopped. Try again");
  await user.press("main", "Try again");
  assert.equal(await total(), "2.35s of cpu.");
  assert.equal(await alerts(), "");
});

test("a saved page opens with the files and the view, and runs no SQL by itself", async () => {
  await user.upload("testdata/go-cpu.pb.gz", "testdata/go-cpu-v2.pb.gz");
  await user.choose("#base", "go-cpu.pb.gz");
  await user.type("#search", "Coupon");
  await user.press("#hot", "main.validateCoupon");
  await user.write("SELECT '</script>'");
  const seen = () => Promise.all([user.rows("#hot"), user.text("#summary, #chosen, #answer"), user.value("#sql")]);
  const before = await seen();
  const { name, text } = await user.savedBy(() => user.click("#save"));
  assert.equal(name, "go-cpu-v2.pb.gz.html");
  writeFileSync(join(scratch, name), text);
  await user.visit(join(scratch, name));
  assert.deepEqual(await seen(), before);
  assert.equal(await user.text('#tabs [aria-selected="true"]'), "Callers and callees");
  await page.reload();
  await user.idle();
  assert.deepEqual(await seen(), before);
});

test("an address that makes no sense shows the first view", async () => {
  await user.click("#example");
  await user.go("profile=gone&base=go-cpu.pb.gz&type=no&sort=;&tab=no&runs=0,1e99&seconds=a");
  await user.press("#hot", "main.cheapest");
  assert.deepEqual([await total(), await alerts()], ["2.35s of cpu.", ""]);
});

test("it follows the dark mode", ONLY_CHROMIUM, async () => {
  await page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
  await user.upload("testdata/jfr/shop.jfr.gz");
  await user.click("#hot-rows tr");
  assert.equal(await page.$eval("body", (body) => getComputedStyle(body).backgroundColor), "rgb(20, 24, 29)");
  await screenshot("dark");
});

test("a bad query shows its message, and no old rows", async () => {
  await user.click("#example");
  await user.click("#run");
  assert.equal(await user.text("#count"), "10 rows");
  assert.deepEqual(await user.run("SELECT nothing_here"), []);
  assert.equal(await alerts(), "no such column: nothing_here");
});

test("the CSV guards text as the command's does", async () => {
  await user.drop({ "a.txt": "main 1\n" });
  const fields = JSON.parse(readFileSync("tests/interfaces/csv_fields.json", "utf8"));
  await user.run(`VALUES (${Object.keys(fields).map((text) => `'${text}'`).join("), (")})`);
  const { text } = await user.savedBy(() => user.click("#save-csv"));
  assert.equal(text, `column1\r\n${Object.values(fields).join("\r\n")}\r\n`);
});

test("warnings are shown, in the editor also of a file that is not the chosen one", async () => {
  await user.drop({ cut: 'sample.interval=1000\n"f" \n"g' });
  assert.match(await user.text("#summary .warnings"), /^1 warning .*cut off/);
  await user.drop({ "a.txt": "main 1\n" });
  await user.run("SELECT * FROM pprof_top('cut')");
  assert.match(await user.text("#warnings"), /^Warning: cut: .*cut off/);
});

test("the CSV has the rows that are not shown, and a value is saved under a fitting name", async () => {
  await user.click("#example");
  assert.equal((await user.run(`${COUNTING} LIMIT 1500`)).length, 1000);
  assert.match((await user.savedBy(() => user.click("#save-csv"))).text, /^i\r\n1\r\n[^]*\n1500\r\n$/);
  const values = {
    "x'6869'": "it.pb", "pprof_encode(:profile)": "it.pb.gz", "pprof_flamegraph(:profile)": "it.svg",
    "pprof_dot(:profile)": "it.dot", "pprof_folded(:profile)": "it.txt",
  };
  for (const [value, name] of Object.entries(values)) {
    await user.run(`SELECT ${value} AS it`);
    assert.equal((await user.savedBy(() => user.click("#result button"))).name, name);
  }
});

test("from a server, the page asks for nothing more and cannot; the module runs there too", async () => {
  const requests = [];
  const served = {
    "/page": ["text/html", readFileSync(PAGE, "utf8")],
    "/blank": ["text/html", '<!doctype html><link rel="icon" href="data:,">'],
    "/wasm.js": ["text/javascript", readFileSync("build/wasm/wasm.mjs", "utf8")],
  };
  // The browser can reach no server, so this stands in for one.
  const origin = "http://page.invalid";
  await page.setRequestInterception(true);
  page.on("request", (request) => {
    if (!request.url().startsWith("http")) return request.continue();
    const path = request.url().replace(origin, "");
    const [contentType, body] = served[path] ?? ["text/plain", ""];
    requests.push(path);
    return request.respond({ contentType, body });
  });

  await page.goto(`${origin}/page`);
  await user.click("#example");
  assert.equal((await user.rows("#hot"))[0][0], "540ms");
  assert.equal(await page.evaluate(() => fetch("/blank").then(() => "sent", () => "refused")), "refused");
  assert.deepEqual(requests, ["/page"]);
  if (BROWSER === "chromium") { // From a server, a folder is read in the way that other browsers use.
    await user.dropPaths("testdata/runs/main");
    assert.equal(await total(), "2.31s of cpu in 5 runs.");
  }

  await page.goto(`${origin}/blank`);
  assert.deepEqual(await page.evaluate(async () => {
    const db = await (await import("/wasm.js")).open();
    return db.all("SELECT name, flat FROM pprof_top(?)", [await new Blob(["main 3\n"]).arrayBuffer()]);
  }), [{ name: "main", flat: 3 }]);
});
