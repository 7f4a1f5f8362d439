const { setTimeout: sleep, setImmediate: later, setInterval: every } = require("node:timers/promises");
const { once, EventEmitter } = require("node:events");

const controller = new AbortController();
const report = (error) => console.log(error.code, error.message);

sleep(10, "value", 5).then(console.log, report);
sleep(10, "value", { signal: controller }).then(console.log, report);
later("value", { ref: "no" }).then(console.log, report);
every(10, "value", null).next().then(console.log, report);
once(new EventEmitter(), "ready", { signal: controller }).then(console.log, report);
Promise.resolve()
  .then(() => console.log("first turn"))
  .then(() => console.log("second turn"));
