const events = require("events");

const emitter = new events({ captureRejections: true });
emitter.on("event", async () => {
  throw new Error("rejected");
});
emitter.on(events.errorMonitor, (error) => console.log("monitor", error.message));
emitter.on("error", (error) => console.log("error", error.message));
emitter.emit("event");
Promise.resolve().then(() => console.log("microtask")).then(() => process.nextTick(() => console.log("later tick")));

events.captureRejections = true;
const handled = new events();
handled[events.captureRejectionSymbol] = (error, name, value) => console.log("handler", error, name, value);
handled.on("event", () => Promise.reject("reason"));
handled.emit("event", 1);

const target = new EventTarget();
target.addEventListener("a", function named() {});
events.setMaxListeners(3, target, emitter);
console.log(events.getEventListeners(target, "a"), emitter.getMaxListeners());
