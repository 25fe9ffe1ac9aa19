// The compiled code. It is inside the script, so that no host or bundler has a file to find.
import start from "emscripten-module";
import { fromBase64 } from "./base64.js";
/** @import { Runtime } from "emscripten-module" */

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;

async function compile() {
  const stream = new Blob([fromBase64(GZIPPED_WASM)]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(stream).arrayBuffer());
}

/**
 * A new instance, with memory and files of its own.
 * @param {Record<string, any>} [replaced] Imports that take the place of those in the C. @returns {Promise<Runtime>}
 */
export async function instantiate(replaced) {
  const code = await (compiled ??= compile());
  return new Promise((resolve, reject) => {
    start({
      stdin: () => null,
      instantiateWasm(imports, done) {
        WebAssembly.instantiate(code, { ...imports, env: { ...imports.env, ...replaced } }).then(done, reject);
      },
    }).then(resolve, reject);
  });
}
