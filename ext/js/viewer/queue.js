// What both engines share: jobs run one at a time and in order, and an aborted one fails at once.

export class Queue {
  /** Settles when the last job has ended. @type {Promise<unknown>} */
  #last = Promise.resolve();

  /**
   * A job that is aborted while it waits never starts. One that is running has `stop` called, and holds up the
   * next until it has really ended, so that the stop cannot reach another.
   * @template T
   * @param {() => Promise<T>} job @param {AbortSignal} [signal] @param {() => void} [stop] @returns {Promise<T>}
   */
  run(job, signal, stop) {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      let isRunning = false;
      const abort = () => {
        reject(signal?.reason);
        if (isRunning) stop?.();
      };
      signal?.addEventListener("abort", abort);
      this.#last = this.#last.then(() => {
        signal?.throwIfAborted();
        isRunning = true;
        return job();
      }).finally(() => signal?.removeEventListener("abort", abort)).then(resolve, reject);
    });
  }
}
