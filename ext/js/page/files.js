// The files that are open. viewer/engine.d.ts says what the methods do.
import { fromBase64 } from "../wasm/base64.js";
import { areSame, bytesOf, isDatabase, isWriteAheadLog, SOURCE_FOLDER } from "./kept.js";
import { Remote } from "./remote.js";
import { saved } from "./saving.js";
/** @import { Files as Declared } from "../viewer/engine.js" */
/** @import { Queue } from "../viewer/queue.js" */
/** @import { Kept } from "./kept.js" */

/** @param {string} name */
const quoted = (name) => `"${name.replaceAll('"', '""')}"`;

/** @param {string} schema */
const storesIn = (schema) => `
  SELECT name FROM ${quoted(schema)}.sqlite_master
  WHERE type = 'table' AND lower(sql) GLOB 'create virtual table*using*pprof_store*' ORDER BY name`;

/** @param {string} wanted @param {(name: string) => boolean} isTaken */
function unused(wanted, isTaken) {
  let name = wanted;
  for (let n = 2; isTaken(name); n++) name = `${wanted} (${n})`;
  return name;
}

/** @implements {Declared} */
export class Files {
  example = new File([fromBase64(EXAMPLE_PROFILE)], "go-cpu.pb.gz");
  savedView = saved.view;
  #kept = saved.files;
  #queue;
  remote = new Remote(() => this.#kept);

  /** @param {Queue} queue That of the queries, so that none sees a file come or go. */
  constructor(queue) {
    this.#queue = queue;
  }

  get inputs() {
    return this.#kept.flatMap(({ inputs }) => inputs);
  }

  /** @param {string} wanted */
  #unusedName(wanted) {
    return unused(wanted, (name) => this.#kept.some((file) => file.inputs.length > 0
      && (file.name === name || file.inputs.some((input) => input.name === name))));
  }

  /** @param {File} file */
  add(file) {
    return this.#queue.run(async () => {
      const bytes = await bytesOf(file.name, file);
      const twin = this.#kept.find((each) => each.inputs.length > 0 && areSame(each.bytes, bytes));
      if (twin) throw new Error(`${file.name}: the same bytes are open already, as ${twin.name}`);
      if (isWriteAheadLog(bytes)) {
        throw new Error(`${file.name}: a write-ahead log cannot be read here, so its database may lack the latest `
          + "profiles; run PRAGMA wal_checkpoint on that, or use `sqlite-pprof view`");
      }
      const name = this.#unusedName(file.name);
      const kept = await (isDatabase(bytes) ? this.#openDatabase(name, bytes) : this.#openProfile(name, bytes));
      this.#kept.push(kept);
      return kept.inputs;
    });
  }

  /** @param {string} name @param {Kept["bytes"]} bytes @returns {Promise<Kept>} */
  async #openProfile(name, bytes) {
    const path = /^(~\/|pprof_store:)/.test(name) ? `./${name}` : name; // As sources, these would mean something else.
    const kept = { name, path, bytes, inputs: [{ name, source: path }] };
    await this.remote.call("mount", kept);
    return kept;
  }

  /** @param {string} name @param {Kept["bytes"]} bytes @returns {Promise<Kept>} */
  async #openDatabase(name, bytes) {
    const taken = ["main", "temp", ...this.#kept.map((file) => file.schema)];
    const stem = name.replace(/^.*\/|\.\w*$/g, "").toLowerCase() || "store";
    const schema = unused(stem, (each) => taken.includes(each));
    /** @type {Kept} */
    const kept = { name, path: `/databases/${schema}.db`, bytes, schema, inputs: [] };
    /** @param {Error} error @returns {never} */
    const fail = ({ message }) => {
      throw new Error(`${name}: ${message}`);
    };
    await this.remote.call("mount", kept).catch(fail);
    try {
      const { rows } = await this.remote.call("query", storesIn(schema), {}, Infinity);
      if (rows.length === 0) throw new Error("this database has no store; `sqlite-pprof add` makes one");
      kept.inputs = rows.map(([table]) => ({
        name: rows.length === 1 ? name : this.#unusedName(`${name}: ${table}`),
        store: `${quoted(schema)}.${quoted(String(table))}`,
      }));
    } catch (error) {
      await this.remote.call("unmount", kept.path, schema);
      fail(/** @type {Error} */ (error));
    }
    return kept;
  }

  /** @param {string} name */
  remove(name) {
    return this.#queue.run(async () => {
      const file = this.#kept.find(({ inputs }) => inputs.some((input) => input.name === name));
      if (!file) throw new Error(`${name}: no such file is open`);
      if (file.inputs.length === 1) {
        await this.remote.call("unmount", file.path, file.schema);
        this.#kept = this.#kept.filter((each) => each !== file);
      }
      file.inputs = file.inputs.filter((input) => input.name !== name);
    });
  }

  /** @param {string} name @param {Blob} file */
  addSourceText(name, file) {
    return this.#queue.run(async () => {
      const kept = { name, path: `${SOURCE_FOLDER}/${name}`, bytes: await bytesOf(name, file), inputs: [] };
      await this.remote.call("mount", kept);
      this.#kept = [...this.#kept.filter(({ path }) => path !== kept.path), kept];
    });
  }

  /** @param {string} view */
  save(view) {
    return this.#queue.run(() => saved.pack(this.#kept, view));
  }
}
