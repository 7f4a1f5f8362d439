// @title An event emitted before anyone listens
// @expect constructed | heard from a tick

import { EventEmitter } from "node:events";

class Job extends EventEmitter {
  constructor() {
    super();
    this.emit("ready", "from the constructor");
    process.nextTick(() => this.emit("ready", "from a tick"));
  }
}

new Job().on("ready", (when: string) => console.log("heard", when));
console.log("constructed");
