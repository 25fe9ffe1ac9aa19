// The browser of a suite of the viewer. Each test has a tab of its own, and fails if its page throws.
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
export let page;
export let user;

const faults = [];
beforeEach(async () => {
  page = await browser.newPage();
  user = new User(page);
  // Firefox reports as an error the one request that a test makes in order to see it refused.
  page.on("pageerror", ({ message }) => message.includes("at http://page.invalid/blank") || faults.push(message));
  await page.setViewport({ width: 1280, height: 1400 });
});
afterEach(async () => {
  await page.close();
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
