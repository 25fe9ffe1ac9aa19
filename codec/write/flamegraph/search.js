// Which names a search matches, and what their boxes add up to.
/* global FIRST_FUNCTION, NO_BOX */
/* exported Finder, Matches */

/**
 * A finding flags the names that match, and says why if only text was tried.
 * @typedef {{isMatch: Uint8Array, problem: string}} Finding
 */

const MOST_MILLISECONDS = 2000;

// An expression can take for ever, so it runs in a worker, which can be stopped.
const WORKER = `let names;
onmessage = ({ data }) => {
  if (Array.isArray(data)) names = data;
  else postMessage(Uint8Array.from(names, (name) => data.test(name)));
};`;

class Finder {
  /** @type {Worker | null} */
  worker = null;
  workerUrl = "";
  /** The time limit of the expression that is running. @type {number | undefined} */
  timer;

  /** @param {Name[]} names */
  constructor(names) {
    this.names = names.map(({ text }) => text);
  }

  /**
   * A name matches if it has the query as it is typed or as a regular expression. Case matters only
   * if the query has a capital. A search that the next one overtakes never calls `done`.
   * @param {string} query @param {(finding: Finding) => void} done
   */
  find(query, done) {
    this.stop();
    const flags = /\p{Lu}/u.test(query.replace(/\\./g, "")) ? "" : "i";
    const escaped = query.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&");
    const text = new RegExp(escaped, flags);
    /** @param {string} problem @param {Uint8Array} isMatch */
    const finish = (problem, isMatch = new Uint8Array(this.names.length)) => {
      for (let i = 0; i < isMatch.length; i++) if (text.test(this.names[i])) isMatch[i] = 1;
      done({ problem, isMatch: isMatch.fill(0, 0, FIRST_FUNCTION) });
    };
    if (escaped === query) return finish("");
    try {
      this.run(new RegExp(query, flags), finish);
    } catch (error) {
      if (!(error instanceof SyntaxError)) return finish("Expressions cannot run here");
      // A query such as (*Mutex) that is found as it is typed was not meant as an expression.
      const isFound = this.names.some((name) => text.test(name));
      finish(isFound ? "" : `Invalid expression: ${error.message.split(": ").at(-1)}`);
    }
  }

  /** @param {RegExp} expression @param {(problem: string, matched?: Uint8Array) => void} finish */
  run(expression, finish) {
    if (!this.worker) {
      this.workerUrl ||= URL.createObjectURL(new Blob([WORKER], { type: "text/javascript" }));
      this.worker = new Worker(this.workerUrl);
      this.worker.postMessage(this.names);
    }
    /** @param {string} problem */
    const giveUp = (problem) => {
      this.stop();
      finish(problem);
    };
    this.timer = setTimeout(() => giveUp("The expression takes too long"), MOST_MILLISECONDS);
    this.worker.onerror = (event) => {
      event.preventDefault();
      giveUp("This expression cannot run here");
    };
    this.worker.onmessage = ({ data }) => {
      clearTimeout(this.timer);
      this.timer = undefined;
      finish("", data);
    };
    this.worker.postMessage(expression);
  }

  // Ends the expression that is running, if any.
  stop() {
    if (this.timer === undefined || !this.worker) return;
    clearTimeout(this.timer);
    this.worker.onmessage = this.worker.onerror = null;
    this.worker.terminate();
    this.worker = null;
    this.timer = undefined;
  }
}

// What a finding is in one view.
class Matches {
  /** @type {number[]} */
  calls = [];
  position = -1; // This is the place among them of the match that was last gone to.

  /** @param {Data} data @param {View} view @param {Finding} finding */
  constructor(data, view, { isMatch, problem }) {
    this.view = view;
    this.isMatch = isMatch;
    this.problem = problem;
    const { count, name } = view.calls;
    this.before = new Int32Array(count + 1); // It counts the matches that precede each call.
    for (let call = 0; call < count; call++) {
      if (isMatch[name[call]]) this.calls.push(call);
      this.before[call + 1] = this.calls.length;
    }
    this.values = isMatch.includes(1) ? this.sum(data.calls) : null;
  }

  /** Sums each side. A sample counts once: at the outermost match in its stack. @param {Calls} calls */
  sum({ count, name, size, sides }) {
    return sides.map(({ cum }) => {
      let sum = 0;
      for (let call = 0; call < count; call += this.isMatch[name[call]] ? size[call] : 1)
        if (this.isMatch[name[call]]) sum += cum[call];
      return sum;
    });
  }

  /** Whether a box or any below it may match. @param {number} box */
  reach(box) {
    const call = this.view.callOf(box);
    return this.before[call + this.view.calls.size[call]] > this.before[call];
  }

  /**
   * The match in a row that is nearest to `x`, and the widest of equals. A match that is drawn thinner
   * than twice `slack` counts as that wide, so that it can be hit.
   * @param {number} x @param {number} wantedRow @param {number} slack
   */
  boxNear(x, wantedRow, slack) {
    const { view } = this;
    let [found, least] = [NO_BOX, Infinity];
    view.walk((box, row, left, right) => {
      const start = Math.min(left, view.pixels - 1);
      const end = Math.max(right, start + 1);
      const distance = Math.max(start - Math.floor(x), Math.floor(x) + 1 - end, 0);
      const margin = Math.max(0, slack - (end - start - 1) / 2);
      const isHit = row === wantedRow && this.isMatch[view.nameOf(box)] && distance <= margin;
      if (isHit && (distance < least || (distance === least && view.shares[box] > view.shares[found])))
        [found, least] = [box, distance];
      return row < wantedRow && distance <= slack && this.reach(box);
    });
    return found;
  }

  /** The next (1) or previous (-1) box, from the widest to the narrowest. @param {number} direction */
  step(direction) {
    const { calls, view } = this;
    if (this.position < 0) {
      calls.sort((a, b) => view.shares[view.boxOf(b)] - view.shares[view.boxOf(a)]);
      this.position = direction > 0 ? calls.length - 1 : 0;
    }
    this.position = (this.position + direction + calls.length) % calls.length;
    return view.boxOf(calls[this.position]);
  }
}
