// Finds the extension for this machine. It is CommonJS so that both `require` and `import` work.
const { existsSync } = require("node:fs");
const { join } = require("node:path");

/** @type {Record<string, string | undefined>} */
const BINARIES = {
  "linux x64": "linux-x86_64/pprof.so",
  "linux arm64": "linux-aarch64/pprof.so",
  "linux x64 musl": "linux-musl-x86_64/pprof.so",
  "darwin arm64": "macos-arm64/pprof.dylib",
  "darwin x64": "macos-x86_64/pprof.dylib",
  "win32 x64": "windows-x86_64/pprof.dll",
};

function hasGlibc() {
  const reporter = /** @type {any} */ (process.report);
  const { excludeNetwork } = reporter;
  reporter.excludeNetwork = true; // or the report looks up the name of every open socket's peer
  try {
    return Boolean(reporter.getReport().header.glibcVersionRuntime);
  } finally {
    reporter.excludeNetwork = excludeNetwork;
  }
}

/** @type {string | undefined} */
let host;

/** @type {typeof import("./index.d.cts").getLoadablePath} */
function getLoadablePath() {
  host ??= `${process.platform} ${process.arch}${process.platform === "linux" && !hasGlibc() ? " musl" : ""}`;
  const binary = BINARIES[host];
  const path = binary && join(__dirname, "binaries", binary);
  if (path && existsSync(path)) return path;
  throw new Error(`this sqlite-pprof package has no extension for ${host}; use sqlite-pprof/wasm, or build one`);
}

/** @type {typeof import("./index.d.cts").load} */
function load(db) {
  db.loadExtension(getLoadablePath());
}

module.exports = { getLoadablePath, load };
