// A hand-written promise takes the place of the real one. Node's own modules keep theirs.
globalThis.Promise = class {
  constructor(executor) {
    executor((value) => setTimeout(() => this.callback(value), 40));
  }
  then(callback) {
    this.callback = callback;
  }
};

const { setImmediate: later } = require("node:timers/promises");

new Promise((resolve) => resolve("own")).then(console.log);
later("aborted", { signal: AbortSignal.abort() }).catch((error) => console.log(error.name));
later("real", { signal: new AbortController().signal }).then(console.log);
