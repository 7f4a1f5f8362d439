const EventEmitter = require("events");

class LoggingEmitter extends EventEmitter {
  on(name, listener) {
    console.log("on", name);
    return super.on(name, listener);
  }
}
const emitter = new LoggingEmitter();
const first = () => console.log("first");
emitter.once("event", first);
emitter.prependListener("event", () => emitter.removeListener("event", first));
emitter.on("removeListener", (name, listener) => console.log("removed", name, listener.name));
console.log(emitter.listeners("event")[1] === first, emitter.rawListeners("event")[1].listener === first);
console.log(emitter.emit("event"), emitter.listenerCount("event"), emitter.eventNames());
emitter.removeAllListeners();
console.log(emitter.emit("event"), emitter.eventNames(), emitter._eventsCount);

function Legacy() {}
Legacy.prototype = Object.create(EventEmitter.prototype);
new Legacy().on("a", (value) => console.log(value)).emit("a", "without a constructor call");
try {
  new EventEmitter().emit("error", "text");
} catch (error) {
  console.log(error.code, error.context);
}
process.on("custom", () => console.log(process instanceof EventEmitter));
process.emit("custom");
