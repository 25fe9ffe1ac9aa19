// What ext/js/viewer/engine.d.ts promises, asked of both engines with no view in between; and then the page's files.
// Figures are those of tests/interfaces/drivers/pprof-top.txt.
/* global engine, failureOf, rowsOf, add */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import test, { after, before, beforeEach, describe } from "node:test";
import { pathToFileURL } from "node:url";
import { launch } from "../browser/browser.mjs";
import { startView } from "./view.mjs";

const { BROWSER, PPROF_EXTENSION } = process.env;
const PROFILE = "testdata/go-cpu.pb.gz";
const ENDLESS = "WITH n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT";
const folder = mkdtempSync(join(tmpdir(), "sqlite-pprof-"));
const browser = await launch(BROWSER);
const page = await browser.newPage();
after(async () => {
  await browser.close();
  rmSync(folder, { recursive: true });
});

/** Opens the page, and gives it the words in which the tests speak. */
async function visit(url) {
  await page.goto(url, { timeout: 60_000 });
  await page.evaluate(() => Object.assign(globalThis, {
    rowsOf: async (...query) => (await engine.query(...query)).rows,
    failureOf: (promise) => promise.then(() => "no failure", (error) => error.message ?? error),
    add: (name, contents) => engine.files.add(
      new File([Array.isArray(contents) ? Uint8Array.from(contents) : contents], name)),
  }));
}

async function expect(expected, script, ...values) {
  assert.deepEqual(await page.evaluate(script, ...values), expected);
}

function testContract() {
  test("it has the ready queries, and a source for each input", async () => {
    const names = readdirSync("sql").map((name) => name.replace(".sql", "")).sort();
    await expect(names, () => Object.keys(engine.readyQueries).sort());
    await expect([["main.cheapest", 540_000_000]], () => rowsOf("SELECT name, flat FROM pprof_top(:profile) LIMIT 1",
      { profile: JSON.stringify(engine.inputs.map(({ source }) => source)) }));
  });

  test("every kind of value comes back as it is", () => expect([
    "object null", "number 9007199254740991", "bigint -9007199254740992", "bigint 9223372036854775807", "number 0.1",
    "number Infinity", "number -Infinity", "string é😀\0b", "string a\ufffdb", "object 0,255", "object ",
  ], async () => {
    const [row] = await rowsOf(`SELECT NULL, 9007199254740991, -9007199254740992, 9223372036854775807, 0.1,
      9e999, -9e999, 'é😀' || char(0) || 'b', CAST(x'61ff62' AS TEXT), x'00ff', x''`);
    return row.map((value) => `${typeof value} ${value}`);
  }));

  test("every kind of value is bound as it is", () => expect([
    "null true", "integer true", "real true", "real true", "real true", "integer true", "text true", "text false",
  ], () => Promise.all([null, 7, 0.5, 2 ** 60, -Infinity, -(2n ** 63n), "é😀", "\ud800"].map(async (value) => {
    const [[type, back]] = await rowsOf("SELECT typeof(:value), :value", { value });
    return `${type} ${back === value}`;
  }))));

  test("a value may be left out or left over", () => (
    expect([[1, null]], () => rowsOf("SELECT :given, :profile", { given: 1, profiles: 2 }))));

  test("the last statement with columns gives the rows, up to the limit", async () => {
    const sql = ` ${ENDLESS} i, ';' AS "a;" FROM n;`;
    await expect({ columns: ["i", "a;"], rows: [[1, ";"], [2, ";"]], sql },
      (last) => engine.query(`SELECT 0;${last} PRAGMA cache_size = 100; -- end`, {}, { limit: 2 }), sql);
    await expect({ columns: [], rows: [], sql: "" }, () => engine.query("-- nothing"));
  });

  test("queries run in order, and a failure has SQLite's message and harms no other", () => expect(
    [[], "no such column: nothing_here", true, [[1]]],
    () => Promise.all([
      rowsOf("CREATE TABLE ordered AS SELECT 1"), failureOf(rowsOf("SELECT nothing_here")),
      failureOf(rowsOf("SELECT :a", { a: 2n ** 63n })).then((why) => /64 bits|too large/.test(why)),
      rowsOf("SELECT * FROM ordered"),
    ])));

  test("a signal stops its own query, running or waiting, and tables and settings stay", () => expect(
    ["running", "waiting", "early", [[1, 123456789]]],
    async (endless) => {
      await rowsOf("CREATE TABLE mine AS SELECT 1 AS n; SELECT pprof_config('max_bytes', 123456789)");
      const [running, waiting] = [new AbortController(), new AbortController()];
      const outcomes = [
        failureOf(rowsOf(`${endless} count(*) FROM n`, {}, running)),
        failureOf(rowsOf("DROP TABLE mine", {}, waiting)),
        failureOf(rowsOf("DROP TABLE mine", {}, { signal: AbortSignal.abort("early") })),
        rowsOf("SELECT n, pprof_config('max_bytes') FROM mine"),
      ];
      waiting.abort("waiting");
      await outcomes[1];
      setTimeout(() => running.abort("running"), 100);
      return Promise.all(outcomes);
    }, ENDLESS));

  test("a stop may come at any moment of the extension's own work", () => expect([[1]], async (endless) => {
    await rowsOf(`CREATE TABLE big AS ${endless}
      CAST(group_concat('main;_ZN1a' || (length(i) + 1) || 'f' || i || 'Ev 1', char(10)) AS BLOB) AS bytes
      FROM (SELECT i FROM n LIMIT 50000)`);
    for (const milliseconds of [0, 3, 20, 60, 200]) {
      await failureOf(rowsOf(`${endless} sum(length(pprof_filter(bytes, 'demangle', 'tag=n=' || i))) FROM big, n`, {},
        { signal: AbortSignal.timeout(milliseconds) }));
    }
    return rowsOf("SELECT count(*) FROM big");
  }, ENDLESS));
}

describe("the served engine", () => {
  let view;
  before(async () => {
    view = await startView(PROFILE);
    await visit(view.url);
    await page.evaluate(async () => {
      globalThis.engine = await (await import(`${location.pathname}served/engine.js`)).makeEngine();
    });
  });
  after(() => view.stop());

  testContract();

  test("it says so when the command has ended", async () => {
    await view.stop();
    assert.match(await page.evaluate(() => failureOf(rowsOf("SELECT 1"))), /^`sqlite-pprof view` has ended/);
  });
});

const BARE_PAGE = pathToFileURL("build/wasm/bare_page.html").href;

describe("the page's engine", () => {
  before(async () => {
    await visit(BARE_PAGE);
    await page.evaluate(() => engine.files.add(engine.files.example));
  });

  testContract();
});

describe("the page's files", () => {
  beforeEach(() => visit(BARE_PAGE));

  /** The bytes of a database that the real shell makes. */
  function database(name, sql) {
    execFileSync("sqlite3", ["-bail", join(folder, name), `.load ./${PPROF_EXTENSION}`, sql]);
    return [...readFileSync(join(folder, name))];
  }
  const store = (name) => `CREATE VIRTUAL TABLE ${name} USING pprof_store;
    INSERT INTO ${name}(profile) VALUES (CAST('main 3' AS BLOB));`;

  test("any name works, in a list and by itself", async () => {
    const names = [".hidden", "a[1]*?.txt", "runs/1.txt", "~/home", "pprof_store:1", "[1]", "same", "same"];
    await expect([[...names.slice(0, -1), "same (2)"], [[36]], [[2]]], async (all) => {
      await Promise.all(all.map((name, i) => add(name, `main ${i + 1}\n`)));
      const flatOf = (source) => rowsOf("SELECT flat FROM pprof_top(:source)", { source });
      const list = JSON.stringify(engine.inputs.map(({ source }) => source));
      return [engine.inputs.map(({ name }) => name), await flatOf(list), await flatOf(all[1])];
    }, names);
  });

  test("a twin is refused until the first is removed, and a name can be used again", () => expect(
    ["b: the same bytes are open already, as a", [["a", 2], ["b", 1]], "c: no such file is open"],
    async () => {
      await add("a", "main 1\n");
      await rowsOf("SELECT * FROM pprof_top('a')");
      const refusal = await failureOf(add("b", "main 1\n"));
      await Promise.all([engine.files.remove("a"), add("b", "main 1\n"), add("a", "main 2\n")]);
      return [refusal, await rowsOf("SELECT path, flat FROM pprof_files('*'), pprof_top(path)"),
        await failureOf(engine.files.remove("c"))];
    }));

  test("what cannot be read is named", () => expect(
    "runs: cannot be read; for a folder, give the files in it",
    () => failureOf(engine.files.add(Object.assign(new File([], "runs"), { arrayBuffer: () => Promise.reject() })))));

  test("each store of a database is an input, which cannot be changed", async () => {
    const bytes = database("two.db", `PRAGMA journal_mode = WAL; ${store("a")} ${store('"b""c"')}`);
    await expect([["main: a", 'main: b"c'], [[3]], "attempt to write a readonly database", [[1]], [["main"]]],
      async (contents) => {
        const [a, b] = await add("main", contents);
        const flat = await rowsOf(`SELECT flat FROM ${b.store} AS p, pprof_top(p.profile)`);
        const refusal = await failureOf(rowsOf(`DELETE FROM ${a.store}`));
        await engine.files.remove(b.name);
        const left = await rowsOf(`SELECT count(*) FROM ${a.store}`);
        await engine.files.remove(a.name);
        return [[a.name, b.name], flat, refusal, left,
          await rowsOf("SELECT name FROM pragma_database_list WHERE name <> 'temp'")];
      }, bytes);
  });

  test("a database that is of no use says why, and leaves nothing behind", async () => {
    const good = database("good.db", store("profiles"));
    const outcomes = await page.evaluate(async (...files) => {
      const all = [];
      for (const contents of files) all.push(await failureOf(add("h.db", contents)));
      return [...all, engine.inputs];
    }, database("plain.db", "CREATE TABLE t(x)"), good.slice(0, 200), [0x37, 0x7f, 0x06, 0x82, 0], good);
    assert.match(outcomes[0], /^h\.db: this database has no store/);
    assert.match(outcomes[1], /^h\.db: .*malformed/);
    assert.match(outcomes[2], /^h\.db: a write-ahead log cannot be read/);
    assert.deepEqual(outcomes.slice(3), ["no failure", [{ name: "h.db", store: '"h"."profiles"' }]]);
  });

  const SOURCE_LINE = "SELECT text FROM pprof_source('go-cpu.pb.gz', '^main[.]search$', NULL, :folder) WHERE line = 46";
  const addSource = (text) => engine.files.addSourceText("main.go", new Blob([text]));

  test("source text is found once it is there", async () => {
    const line = (sql) => rowsOf(sql, { folder: engine.sourceFolder });
    await page.evaluate(() => engine.files.add(engine.files.example));
    await expect([], line, SOURCE_LINE);
    await page.evaluate(addSource, readFileSync("testdata/shop/main.go", "utf8"));
    await expect([["func search(word string) []byte {"]], line, SOURCE_LINE);
    await expect(1, () => engine.inputs.length);
  });

  test("a saved page has the same files and view, as text, and can be saved again", async () => {
    const hostile = "</script><!--<script></head><img src=x onerror=engine=null>$&\u2028é";
    await page.evaluate((name, contents) => Promise.all([
      engine.files.add(engine.files.example), add(name, "f 2\n"), add("h.db", contents), add("empty", ""),
    ]), hostile, database("saved.db", store("profiles")));
    await page.evaluate(addSource, readFileSync("testdata/shop/main.go", "utf8"));
    const inputs = await page.evaluate(() => engine.inputs);
    const copies = [];
    for (const name of ["first.html", "second.html"]) {
      copies.push(await page.evaluate(async (view) => (await engine.files.save(view)).text(), `#${hostile}`));
      writeFileSync(join(folder, name), copies.at(-1));
      await visit(pathToFileURL(join(folder, name)).href);
      await expect([inputs, `#${hostile}`, 0, [[2], [3]], [["func search(word string) []byte {"]]], async (sql) => [
        engine.inputs, engine.files.savedView, document.images.length,
        await rowsOf("SELECT flat FROM pprof_top(:a) UNION ALL SELECT flat FROM profiles p, pprof_top(p.profile)",
          { a: engine.inputs[1].source }),
        await rowsOf(sql, { folder: engine.sourceFolder }),
      ], SOURCE_LINE);
    }
    assert.ok(copies[0] === copies[1], "saving again changes nothing");
  });

  test("when the worker dies the files come back, and the error says what does not", async () => {
    const [loss, ...rest] = await page.evaluate(async (contents, endless) => {
      let worker;
      const { postMessage } = Worker.prototype;
      Worker.prototype.postMessage = function spy(message) {
        postMessage.call(worker = this, message);
      };
      await Promise.all([add("a", "f 2\n"), add("h.db", contents), rowsOf("CREATE TABLE mine(n)")]);
      setTimeout(() => worker.dispatchEvent(new ErrorEvent("error", { message: "out of memory" })), 50);
      return [await failureOf(rowsOf(`${endless} count(*) FROM n`)), await failureOf(rowsOf("SELECT * FROM mine")),
        await rowsOf("SELECT flat, (SELECT count(*) FROM profiles) FROM pprof_top('a')")];
    }, database("kept.db", store("profiles")), ENDLESS);
    assert.match(loss, /\(out of memory\)\. The files are still open, but any tables .* are gone\.$/);
    assert.deepEqual(rest, ["no such table: mine", [[2, 1]]]);
  });

  test("a query that will not stop is ended by force, and the next is told", async () => {
    const [loss, rows] = await page.evaluate(async (endless) => {
      await add("a", "f 2\n");
      const { postMessage } = Worker.prototype;
      Worker.prototype.postMessage = function deafen(message) {
        if (message[0] !== "stop") postMessage.call(this, message);
      };
      globalThis.setTimeout = queueMicrotask; // The time of grace is over at once.
      await failureOf(rowsOf(`${endless} count(*) FROM n`, {}, { signal: AbortSignal.timeout(50) }));
      return [await failureOf(rowsOf("SELECT 1")), await rowsOf("SELECT flat FROM pprof_top('a')")];
    }, ENDLESS);
    assert.match(loss, /\(a query would not stop\)\..* are gone\.$/);
    assert.deepEqual(rows, [[2]]);
  });
});
