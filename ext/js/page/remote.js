// The page's end of worker.js. When a worker is lost, the next call starts another and gives it the files again.
/** @import { Values } from "../viewer/engine.js" */
/** @import { Kept } from "./kept.js" */
/** @import { Calls } from "./worker.js" */

// A classic script in a blob is the one kind of worker that a page from a disk may start.
const SCRIPT = URL.createObjectURL(new Blob([WORKER_SCRIPT], { type: "text/javascript" }));
const SECONDS_TO_STOP = 10;

/** @param {string} cause */
const lossBy = (cause) => new Error(`The database had to be started again (${cause}). `
  + "The files are still open, but any tables and settings that you made are gone.");

/** Its methods are called one at a time. */
export class Remote {
  #files;
  /** @type {Worker | undefined} */
  #worker;
  /** Fails the call that is under way. @type {((error: Error) => void) | undefined} */
  #reject;
  /** A loss that nobody has heard of, as its query was given up. @type {Error | undefined} */
  #untold;

  /** @param {() => Iterable<Kept>} files What a new worker is given. */
  constructor(files) {
    this.#files = files;
  }

  async #started() {
    if (this.#worker) return this.#worker;
    const worker = this.#worker = new Worker(SCRIPT);
    try {
      for (const file of this.#files()) await this.call("mount", file);
    } catch (error) {
      this.#end(/** @type {Error} */ (error));
      throw error;
    }
    return worker;
  }

  /**
   * @template {keyof Calls} Name
   * @param {Name} name @param {Parameters<Calls[Name]>} values @returns {Promise<Awaited<ReturnType<Calls[Name]>>>}
   */
  async call(name, ...values) {
    const worker = this.#worker ?? await this.#started();
    return /** @type {Promise<any>} */ (new Promise((resolve, reject) => {
      this.#reject = reject;
      worker.onerror = ({ message }) => this.#end(message ? lossBy(message) : new Error("No worker could be started."));
      worker.onmessage = ({ data }) => {
        if (data.isFatal) this.#end(lossBy(data.error));
        else if ("error" in data) reject(new Error(data.error));
        else resolve(data.result);
      };
      worker.postMessage([name, ...values]);
    }));
  }

  /**
   * The signal stops the query, by force if need be.
   * @param {string} sql @param {Values} values @param {number} limit @param {AbortSignal} [signal]
   */
  async query(sql, values, limit, signal) {
    const worker = await this.#started();
    signal?.throwIfAborted();
    const untold = this.#untold;
    this.#untold = undefined;
    if (untold) throw untold;

    /** @type {ReturnType<typeof setTimeout> | undefined} */
    let deadline;
    const stop = () => {
      worker.postMessage(["stop"]);
      deadline = setTimeout(() => this.#end(lossBy("a query would not stop")), SECONDS_TO_STOP * 1000);
    };
    signal?.addEventListener("abort", stop);
    try {
      return await this.call("query", sql, values, limit);
    } catch (error) {
      if (signal?.aborted && !this.#worker) this.#untold = /** @type {Error} */ (error);
      throw error;
    } finally {
      signal?.removeEventListener("abort", stop);
      clearTimeout(deadline);
    }
  }

  /** @param {Error} error */
  #end(error) {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#reject?.(error);
  }
}
