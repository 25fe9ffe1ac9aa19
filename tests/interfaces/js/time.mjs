// For tests/bench/part_viewer.py: prints, as JSON, the milliseconds of each step in each run, and the first total.
import { launch } from "../browser/browser.mjs";
import { User } from "./user.mjs";
import { startView } from "./view.mjs";

const [name, engine, path, runs] = process.argv.slice(2);

// Runs in the page. It notes when the user last acted, and when the work that followed was painted.
function keepTime() {
  const now = () => performance.timeOrigin + performance.now();
  for (const type of ["pointerup", "change"]) addEventListener(type, () => { window.acted = now(); }, true);
  new MutationObserver(() => {
    window.painted = new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(now()))));
  }).observe(document, { attributeFilter: ["aria-busy"], subtree: true });
}

async function takeSteps(page) {
  const user = new User(page);
  const timeOf = async (act, start) => {
    await act();
    const failure = await user.text('[role="alert"]');
    if (failure) throw new Error(failure);
    return page.evaluate(async (given) => await window.painted - (given ?? window.acted), start);
  };
  let server;
  async function serve() {
    server = await startView(path);
    await page.goto(server.url);
    await page.waitForSelector("#hot-rows tr");
    await user.idle();
  }

  await page.evaluateOnNewDocument(keepTime);
  if (engine === "page") await user.visit();
  const result = { load: await (engine === "page" ? timeOf(() => user.upload(path)) : timeOf(serve, Date.now())) };
  result.total = await user.text("#summary .body");
  result.hottest = await timeOf(() => user.click("#hot-rows tr"));
  result.sort = await timeOf(() => user.press("#hot-head", "Cum"));
  result.widest = await timeOf(() => user.click("#hot-rows tr"));
  await user.press("#chosen", "×");
  await user.press("#tabs", "Flame graph");
  result.drag = await timeOf(() => user.drag("#timeline", 0.5, 0.99));
  result.base = await timeOf(() => user.drag("#timeline", 0.01, 0.49, { isBase: true }));
  await user.choose("#base", "");
  await user.click("#chips button");
  result.labels = await timeOf(() => user.press("#tabs", "Labels"));
  await user.click("#hot-rows tr:nth-child(20)");
  await user.press("#tabs", "Flame graph");
  result.ignore = await timeOf(() => user.press("#chosen", "Ignore"));
  await server?.stop();
  return result;
}

const browser = await launch(name);
try {
  const results = [];
  while (results.length < Number(runs)) {
    const page = await browser.newPage();
    await page.setViewport({ width: 1360, height: 900 });
    results.push(await takeSteps(page));
    await page.close();
  }
  console.log(JSON.stringify(results));
} finally {
  await browser.close();
}
