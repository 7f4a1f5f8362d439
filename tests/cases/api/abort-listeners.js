const events = require("events");
const timers = require("timers/promises");

const controller = new AbortController();
const { signal } = controller;
signal.addEventListener("abort", (event) => event.stopImmediatePropagation());
signal.addEventListener("abort", () => console.log("stopped"));
timers.setTimeout(20, "timer", { signal }).then(console.log, (error) => console.log("timer", error.name));
events.once(new events(), "event", { signal }).catch((error) => console.log("once", error.name));
events.addAbortListener(signal, () => console.log("listener"));
events.addAbortListener(signal, () => console.log("disposed"))[Symbol.dispose]();
controller.abort();
events.addAbortListener(signal, () => console.log("already aborted"));
console.log("end");
