// Runs statements so that they can be stopped. A busy worker gets no messages, and a page from a disk may share no
// memory with it, so a long step is paused now and then, by WebAssembly's promise integration.
/** @import { Runtime } from "emscripten-module" */
/** @import { Table } from "../package/wasm.js" */
/** @import { Steps } from "../wasm/database.js" */

const MILLISECONDS_PER_PAUSE = 10;
const CAN_PAUSE = "Suspending" in WebAssembly;

const channel = new MessageChannel();
let due = Infinity;
let isStepping = false; // No other call can be paused.
let isStopped = false;

/** Lets the messages in, and says whether one has stopped the query. */
async function pause() {
  await new Promise((resolve) => {
    channel.port1.onmessage = resolve;
    channel.port2.postMessage(null);
  });
  due = performance.now() + MILLISECONDS_PER_PAUSE;
  return isStopped;
}

/** The imports of wasm/pausing.c. */
export const pausing = CAN_PAUSE ? {
  pp_is_pause_due: () => isStepping && (isStopped || performance.now() >= due),
  pp_pause: new WebAssembly.Suspending(pause),
} : {};

export function stop() {
  isStopped = true;
}

/** @param {Runtime} c @param {Steps} steps @returns {Promise<Table>} */
export async function run(c, steps) {
  const step = CAN_PAUSE ? WebAssembly.promising(c._sqlite3_step) : c._sqlite3_step;
  isStopped = false;
  due = performance.now() + MILLISECONDS_PER_PAUSE;
  let next = steps.next();
  while (!next.done) {
    c._pp_allow_pauses(next.value);
    isStepping = true;
    const code = await step(next.value);
    isStepping = false;
    next = steps.next(code);
  }
  return next.value;
}
