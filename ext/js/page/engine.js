// The database, in a worker. Stopping ends the worker, and the next one is given the files again.
/** @import { Parameters, Table } from "../package/wasm.js" */
/** @typedef {{ name: string, file: Blob } | { sql: string, parameters: Parameters, limit: number }} Request */

// A classic script in a blob is the one kind of worker that a page from a disk may start.
const SCRIPT = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));

export class Engine {
  /** @type {Map<string, Blob>} */
  files = new Map();
  /** The names of the files that the worker has. @type {Set<string>} */
  #sent = new Set();
  /** @type {Worker | undefined} */
  #worker;
  /** Fails the request that is under way. @type {((error: Error) => void) | undefined} */
  #reject;

  /** Keeps a file under a name that no other has, and gives that name. @param {string} name @param {Blob} file */
  add(name, file) {
    let unique = name;
    for (let n = 2; this.files.has(unique); n++) unique = `${name} (${n})`;
    this.files.set(unique, file);
    return unique;
  }

  /** @param {string} sql @param {Parameters} parameters @returns {Promise<Table>} */
  async query(sql, parameters, limit = Infinity) {
    for (const [name, file] of this.files) {
      if (this.#sent.has(name)) continue;
      await this.#ask({ name, file });
      this.#sent.add(name);
    }
    return this.#ask({ sql, parameters, limit });
  }

  /** @param {Request} request @returns {Promise<Table>} */
  #ask(request) {
    const worker = this.#worker ??= new Worker(SCRIPT);
    return new Promise((resolve, reject) => {
      this.#reject = reject;
      worker.onerror = (event) => this.stop(event.message || "This browser could not start a worker.");
      worker.onmessage = ({ data }) => {
        if (data.isFatal) this.stop(data.error);
        else if ("error" in data) reject(new Error(data.error));
        else resolve(data.table);
      };
      worker.postMessage(request);
    });
  }

  stop(reason = "Stopped.") {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#sent.clear();
    this.#reject?.(new Error(reason));
  }
}
