// The database and its files. It answers the calls of remote.js, one at a time.
import { Database, namesIn } from "../wasm/database.js";
import { instantiate } from "../wasm/runtime.js";
import { SOURCE_FOLDER } from "./kept.js";
import { pausing, run, stop } from "./stepper.js";
/** @import { Values } from "../viewer/engine.js" */
/** @import { Kept } from "./kept.js" */
/** @typedef {Awaited<typeof calls>} Calls */

const CACHE_BYTES = 512 << 20; // The views go back and forth between a profile and its filtered forms.
const READ_ONLY = 0o444;

const calls = instantiate(pausing).then((c) => {
  const db = new Database(c);
  db.table("SELECT pprof_config('cache_bytes', ?)", [CACHE_BYTES]);
  c.FS.mkdirTree(SOURCE_FOLDER);
  return {
    /** @param {string} sql @param {Values} values @param {number} limit */
    query(sql, values, limit) {
      const names = namesIn(sql);
      const used = Object.entries(values).filter(([name]) => names.has(name));
      return run(c, db.steps(sql, Object.fromEntries(used), limit));
    },

    /** @param {Kept} file */
    mount({ path, bytes, schema }) {
      db.writeFile(path, bytes);
      if (!schema) return;
      c.FS.chmod(path, READ_ONLY);
      try {
        db.table("ATTACH ? AS ?", [path, schema]);
      } catch (error) {
        c.FS.unlink(path);
        throw error;
      }
    },

    /** @param {string} path @param {string | undefined} schema */
    unmount(path, schema) {
      // The user's SQL may have detached it.
      const isAttached = db.all("PRAGMA database_list").some(({ name }) => name === schema);
      if (isAttached) db.table("DETACH ?", [String(schema)]);
      c.FS.unlink(path);
    },
  };
});

/** After a trap or an overflow of the stack, the database's memory is in no known state. @param {Error} error */
const isFatal = (error) => ["RuntimeError", "SuspendError", "InternalError"].includes(error.name)
  || (error instanceof RangeError && error.message.includes("call stack"));

/** @param {MessageEvent<[keyof Calls | "stop", ...unknown[]]>} event */
onmessage = async ({ data: [name, ...values] }) => {
  try {
    const all = await calls;
    if (name === "stop") stop();
    else postMessage({ result: await Reflect.apply(all[name], all, values) });
  } catch (thrown) {
    const error = /** @type {Error} */ (thrown);
    if (name !== "stop") postMessage({ error: error.message, isFatal: isFatal(error) });
  }
};
