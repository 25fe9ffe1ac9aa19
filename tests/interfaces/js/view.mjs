// Starts `sqlite-pprof view` from the checkout, with the extension in PPROF_EXTENSION and the interpreter in PYTHON.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { createInterface } from "node:readline";

const { PPROF_EXTENSION = "pprof.so", PYTHON = "python3" } = process.env;

// The package is laid out as in a wheel, which would take a minute to build.
const site = mkdtempSync(join(tmpdir(), "sqlite-pprof-site-"));
process.on("exit", () => rmSync(site, { recursive: true }));
for (const [from, to] of [
  ["ext/python/sqlite_pprof", "."], ["sql", "bundled"], [PPROF_EXTENSION, `bundled/${basename(PPROF_EXTENSION)}`],
  ...["viewer", "served", "wasm/base64.js"].map((part) => [`ext/js/${part}`, `bundled/js/${part}`]),
]) {
  cpSync(from, join(site, "sqlite_pprof", to), { recursive: true, filter: (path) => basename(path) !== "bundled" });
}

/** Gives the address that it prints, its process's id, and `stop`, which presses Ctrl-C and waits for the end. */
export async function startView(...words) {
  const child = spawn(PYTHON, ["-m", "sqlite_pprof", "view", "--no-browser", ...words],
    { env: { ...process.env, PYTHONPATH: site }, stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(child, "close");
  const kill = () => child.kill();
  process.on("exit", kill);
  child.on("close", () => process.off("exit", kill));
  const failed = ended.then(([status]) => Promise.reject(new Error(`view ended with the status ${status}`)));
  const [url] = await Promise.race([once(createInterface(child.stdout), "line"), failed]);
  async function stop() {
    child.kill("SIGINT");
    await ended;
  }
  return { url, pid: child.pid, stop };
}
