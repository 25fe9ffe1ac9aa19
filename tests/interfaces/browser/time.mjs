// For tests/bench/part_flamegraph.py: prints, as JSON, the milliseconds of each step in each run.
import { pathToFileURL } from "node:url";

import { launch } from "./browser.mjs";

const [name, live, still, pattern, runs] = process.argv.slice(2);

// Runs in the page. Each step ends once its result has been painted.
async function takeSteps(query) {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const part = (selector) => document.querySelector(selector);
  const time = async (act) => {
    const start = performance.now();
    act();
    do await painted();
    while (part("output").textContent.startsWith("Searching"));
    return performance.now() - start;
  };
  await painted();
  const open = performance.now();
  if (!part("input")) return { plain: open };
  const { left, top, width } = part(".pprof-surface").getBoundingClientRect();
  const secondRow = { clientX: left + width / 2, clientY: top + 27, detail: 1 };
  const zoom = await time(() => part(".pprof-surface").dispatchEvent(new MouseEvent("click", secondRow)));
  if (!part(".pprof-zoomed b").textContent) throw new Error("the click did not zoom");
  await time(() => part(".pprof-reset").click());
  part("input").value = query;
  const search = await time(() => part("input").dispatchEvent(new Event("input")));
  const found = part("output").textContent;
  return { open, zoom, search, found, "bottom-up": await time(() => part(".pprof-bottom-up").click()) };
}

const browser = await launch(name);
try {
  const [page] = await browser.pages();
  await page.setViewport({ width: 1200, height: 800 });
  const results = [];
  while (results.length < Number(runs)) {
    const result = {};
    for (const path of [still, live]) {
      await page.goto(pathToFileURL(path).href, { timeout: 0 });
      Object.assign(result, await page.evaluate(takeSteps, pattern));
    }
    results.push(result);
  }
  console.log(JSON.stringify(results));
} finally {
  await browser.close();
}
