process.on("warning", (warning) => console.log(warning.name, JSON.stringify(warning.message), Object.keys(warning)));
process.nextTick(() => console.log("first tick"));
process.emitWarning("plain");
process.emitWarning("typed", "CustomWarning", "CODE");
process.emitWarning("options", { type: "DeprecationWarning", code: "CODE", detail: "detail" });
process.emitWarning(new RangeError("error"));
process.nextTick(() => console.log("second tick"));

const emitter = new (require("events"))();
for (let index = 0; index < 12; index++) emitter.on("event", () => {});
const target = new EventTarget();
const { signal } = new AbortController();
for (let index = 0; index < 12; index++) target.addEventListener("event", () => {});
for (let index = 0; index < 12; index++) signal.addEventListener("abort", () => {});
for (const delay of [2 ** 31, -1, -2, NaN, "text", undefined]) setTimeout(() => {}, delay);
console.timeEnd("timer");
console.countReset("counter");
console.log(new Buffer("ab"), Buffer(1).length);
for (const action of [() => process.emitWarning(1), () => emitter.setMaxListeners(-1)]) {
  try {
    action();
  } catch (error) {
    console.log(error.code, error.message);
  }
}
