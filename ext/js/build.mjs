// Usage: node build.mjs wasm VERSION | page VERSION SCRIPT OUTPUT | npm VERSION TARGET...
// The steps of ext/js.mk that come after the compiler. It runs in the source folder.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename } from "node:path";
import { gzipSync } from "node:zlib";

const esbuild = createRequire(import.meta.url)("esbuild"); // an import would ignore NODE_PATH
const [step, version, ...operands] = process.argv.slice(2);
const read = (/** @type {string} */ path) => readFileSync(path, "utf8");

// No request can leave the page.
const POLICY = "default-src 'none'; base-uri 'none'; form-action 'none'; worker-src blob:; "
  + "script-src 'unsafe-inline' 'wasm-unsafe-eval'; style-src 'unsafe-inline'; img-src data:";

/**
 * One script with all that `entry` imports. generated.d.ts declares the constants.
 * @param {string} entry @param {"esm" | "iife"} format @param {Record<string, unknown>} constants
 * @returns {string}
 */
function bundle(entry, format, constants) {
  return esbuild.buildSync({
    entryPoints: [entry],
    alias: { "emscripten-module": "./build/wasm/sqlite.mjs" },
    define: Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)])),
    format, bundle: true, target: "es2022", write: false, logOverride: { "empty-import-meta": "silent" },
  }).outputFiles[0].text;
}

const code = () => ({
  GZIPPED_WASM: gzipSync(readFileSync("build/wasm/sqlite.wasm"), { level: 9 }).toString("base64"),
});

/** @type {Record<string, () => void>} */
const STEPS = {
  wasm() {
    writeFileSync("build/wasm/wasm.mjs", bundle("ext/js/wasm/index.js", "esm", code()));
  },

  page() {
    const [entry, output] = operands;
    const script = bundle(entry, "iife", {
      WORKER_SCRIPT: bundle("ext/js/page/worker.js", "iife", code()),
      EXAMPLE_PROFILE: readFileSync("testdata/go-cpu.pb.gz", "base64"),
      READY_QUERIES: Object.fromEntries(readdirSync("sql").filter((name) => name.endsWith(".sql"))
        .map((name) => [basename(name, ".sql"), read(`sql/${name}`)])),
    });
    if (/<\/script|<!--/i.test(script)) throw new Error("the script has text that would move the end of its element");
    /** @type {Record<string, string>} */
    const parts = {
      version,
      policy: `<meta http-equiv="Content-Security-Policy" content="${POLICY}">`,
      style: `<style>\n${read("ext/js/viewer/style.css")}</style>`,
      script: `<script>\n${script}</script>`,
      notices: read("build/wasm/NOTICES.txt").replaceAll("&", "&amp;").replaceAll("<", "&lt;"),
    };
    const page = read("ext/js/viewer/index.html").replace(/<!--(\w+)-->/g, (_, name) => parts[name]);
    writeFileSync(output, page);
  },

  npm() {
    rmSync("build/npm", { recursive: true, force: true });
    const copies = [
      ["ext/js/package", "."], ["sql", "sql"],
      ["build/wasm/wasm.mjs", "wasm.js"], ["build/wasm/NOTICES.txt", "NOTICES.txt"],
      ["docs/node.md", "docs/node.md"], ["docs/browser.md", "docs/browser.md"],
      ...operands.map((target) => [`dist/${target}`, `binaries/${target}`]),
    ];
    for (const [from, to] of copies) cpSync(from, `build/npm/${to}`, { recursive: true });
    const { name, ...rest } = JSON.parse(read("ext/js/package/package.json"));
    writeFileSync("build/npm/package.json", `${JSON.stringify({ name, version, ...rest }, null, 2)}\n`);
  },
};

STEPS[step]();
