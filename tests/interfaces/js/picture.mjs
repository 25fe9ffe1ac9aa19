// Draws the picture of the viewer that the docs show: the runs of testdata/runs, around their change.
import { launch } from "../browser/browser.mjs";
import { User } from "./user.mjs";
import { startView } from "./view.mjs";

const browser = await launch("chromium");
const server = await startView("testdata/runs/*/*.pb.gz");
try {
  const page = await browser.newPage();
  const user = new User(page);
  await page.setViewport({ width: 1400, height: 1080 });
  await page.goto(server.url);
  await page.waitForSelector("#history .marks button");
  await user.click("#history .marks button");
  await user.click('#hot-head [name="cum_pct"]');
  await page.mouse.move(0, 0);
  await page.screenshot({ path: process.argv[2] });
} finally {
  await server.stop();
  await browser.close();
}
