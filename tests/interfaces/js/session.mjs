// The browser of a suite of the viewer. A test fails if the page throws.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, beforeEach } from "node:test";
import { launch } from "../browser/browser.mjs";
import { User } from "./user.mjs";

export const { BROWSER, SCREENSHOTS } = process.env;
export const scratch = mkdtempSync(join(tmpdir(), "sqlite-pprof-viewer-"));

const browser = await launch(BROWSER);
export const page = await browser.newPage();
export const user = new User(page);

const faults = [];
// Firefox reports as an error the one request that a test makes in order to see it refused.
page.on("pageerror", ({ message }) => message.includes("at http://page.invalid/blank") || faults.push(message));
beforeEach(() => page.setViewport({ width: 1280, height: 1400 }));
afterEach(async () => {
  await page.evaluate(() => sessionStorage.clear()); // It holds the query in the editor.
  assert.deepEqual(faults.splice(0), []);
});
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

export async function screenshot(name) {
  mkdirSync(SCREENSHOTS, { recursive: true });
  await page.screenshot({ path: `${SCREENSHOTS}/viewer-${name}-${BROWSER}.png` });
}
