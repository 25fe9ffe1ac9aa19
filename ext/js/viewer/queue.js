// What both engines share: jobs run one at a time and in order, and an aborted one fails at once.

export class Queue {
  /** Settles when the last job has ended. @type {Promise<unknown>} */
  #last = Promise.resolve();

  /**
   * A job that is aborted while it waits never starts. One that is running must heed the signal itself, and holds up
   * the next until it has.
   * @template T
   * @param {() => Promise<T>} job @param {AbortSignal} [signal] @returns {Promise<T>}
   */
  run(job, signal) {
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      const abort = () => reject(signal?.reason);
      signal?.addEventListener("abort", abort);
      this.#last = this.#last.then(() => {
        signal?.throwIfAborted();
        return job();
      }).finally(() => signal?.removeEventListener("abort", abort)).then(resolve, reject);
    });
  }
}
