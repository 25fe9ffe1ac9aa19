// sqlite-pprof/wasm. The code is inside the script, so that no host or bundler has a file to find.
import start from "emscripten-module";
import { fromBase64 } from "./base64.js";
import { Database } from "./database.js";

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

async function compile() {
  const stream = new Blob([fromBase64(GZIPPED_WASM)]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(stream).arrayBuffer());
}

/**
 * Each database is an instance of its own: WebAssembly's memory never shrinks, but can be dropped whole.
 * @type {typeof import("../package/wasm.js").open}
 */
export async function open() {
  const code = await (compiled ??= compile());
  return new Database(await new Promise((resolve, reject) => {
    start({
      stdin: () => null,
      instantiateWasm: (imports, done) => void WebAssembly.instantiate(code, imports).then(done, reject),
    }).then(resolve, reject);
  }));
}
