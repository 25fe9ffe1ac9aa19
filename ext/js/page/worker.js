// Answers the requests of engine.js, one at a time.
import { open } from "../wasm/index.js";
/** @import { Request } from "./engine.js" */

const opened = open();

/** @param {Request} request */
async function answer(request) {
  const db = await opened;
  if ("sql" in request) return db.table(request.sql, request.parameters, request.limit);
  return db.writeFile(request.name, await request.file.arrayBuffer());
}

onmessage = ({ data }) => answer(data).then((table) => postMessage({ table })).catch((error) => postMessage({
  error: error.message,
  // After a trap or an overflow of the stack, the database's memory is in no known state.
  isFatal: error instanceof WebAssembly.RuntimeError || error instanceof RangeError || error.name === "InternalError",
}));
