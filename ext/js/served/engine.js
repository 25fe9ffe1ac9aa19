// The engine that asks `sqlite-pprof view`. Paths are relative, since the page's own has the secret in it.
import { Queue } from "../viewer/queue.js";
import { readTable, writeQuery } from "./wire.js";
/** @import { Engine } from "../viewer/engine.js" */

const GONE = "`sqlite-pprof view` has ended. Run it again, and open the address that it prints.";

/** @param {string} path @param {RequestInit} [request] */
async function ask(path, request) {
  let response;
  let text;
  try {
    response = await fetch(path, request);
    text = await response.text();
  } catch (cause) {
    throw new Error(GONE, { cause });
  }
  if (!response.ok) throw new Error(text);
  return text;
}

/** @returns {Promise<Engine>} */
export async function makeEngine() {
  const queue = new Queue();
  return {
    ...JSON.parse(await ask("settings")),
    // An aborted fetch closes its connection, on which the server interrupts that query.
    query: (sql, values = {}, { limit = Infinity, signal } = {}) => queue.run(
      async () => readTable(await ask("query", { method: "POST", body: writeQuery(sql, values, limit), signal })),
      signal),
  };
}
