// A module's top level goes on in a microtask of the timer that it awaits.
// @runtime browser
setTimeout(() => console.log("first timer"));
Promise.resolve().then(() => console.log("promise"));
await null;
console.log("resumed");
const woken = new Promise((resolve) => setTimeout(resolve));
setTimeout(() => console.log("last timer"));
await woken;
console.log("woken");
