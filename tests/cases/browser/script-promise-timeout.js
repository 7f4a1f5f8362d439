// The classic: microtasks run before the next task.
// @runtime browser
console.log("script start");
setTimeout(() => console.log("timeout"));
Promise.resolve().then(() => console.log("promise 1")).then(() => console.log("promise 2"));
console.log("script end");
