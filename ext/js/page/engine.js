// The engine of the page: SQLite and the extension as WebAssembly, in a worker.
import { Queue } from "../viewer/queue.js";
import { Files } from "./files.js";
import { SOURCE_FOLDER } from "./kept.js";
/** @import { Engine } from "../viewer/engine.js" */

/** @returns {Engine} */
export function makeEngine() {
  const queue = new Queue();
  const files = new Files(queue);
  const { remote } = files;
  return {
    readyQueries: READY_QUERIES,
    sourceFolder: SOURCE_FOLDER,
    files,
    get inputs() {
      return files.inputs;
    },
    query: (sql, values = {}, { limit = Infinity, signal } = {}) => (
      queue.run(() => remote.query(sql, values, limit, signal), signal)),
  };
}
