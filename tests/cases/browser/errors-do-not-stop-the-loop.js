// An uncaught error is reported at once, and the loop goes on.
// @runtime browser
addEventListener("error", (event) => console.log("error", event.error.message));
setTimeout(() => {
  queueMicrotask(() => console.log("microtask"));
  throw new Error("in a timer");
});
setTimeout(() => console.log("next timer"));
queueMicrotask(() => {
  throw new Error("in a microtask");
});
