const fs = require("fs");

console.log("fetch" in global, "navigator" in global, "writeFile" in fs, "glob" in fs, "pid" in process);
console.log(typeof fs.noSuchFunction, typeof process.browser, "noSuchGlobal" in global);
console.log(typeof RegExp.escape, typeof Promise.withResolvers, typeof Promise.any, typeof Array.fromAsync);
console.log(typeof [].toSorted, typeof [].at, typeof Object.groupBy, typeof new Set().union, typeof [].values().map);
console.log(typeof queueMicrotask, typeof globalThis, typeof global["Abort" + "Controller"], typeof WeakRef);
if (!Promise.try) Promise.try = (callback) => new Promise((resolve) => resolve(callback()));
Promise.try(() => "polyfill").then(console.log);
console.table([{ a: 1 }].length);
