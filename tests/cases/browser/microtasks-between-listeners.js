// When the browser fires an event, the stack empties after each listener.
// @runtime browser
for (const name of ["first", "second"]) {
  addEventListener("message", () => {
    console.log(name);
    queueMicrotask(() => console.log(name, "microtask"));
  });
}
postMessage(null, "*");
