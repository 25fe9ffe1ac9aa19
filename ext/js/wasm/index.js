// sqlite-pprof/wasm.
import { Database } from "./database.js";
import { instantiate } from "./runtime.js";

/**
 * Each database is an instance of its own: WebAssembly's memory never shrinks, but can be dropped whole.
 * @type {typeof import("../package/wasm.js").open}
 */
export async function open() {
  return new Database(await instantiate());
}
