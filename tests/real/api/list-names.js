// Prints one JSON line for each API object that this runtime has: its name, and the names of its properties. A property
// that `Object.keys` lists has the prefix `+`. It runs on Node 10 and later, in a browser, and on loopdsl.
(function () {
  const globalObject = Function("return this")();
  const isNode = typeof process === "object";

  const LANGUAGE_CLASSES = `Object Function Array Number Boolean String Symbol BigInt Date RegExp Error Promise Map Set
    WeakMap WeakSet ArrayBuffer SharedArrayBuffer DataView Uint8Array Iterator`.split(/\s+/);
  const LANGUAGE_NAMESPACES = ["JSON", "Math", "Reflect", "Atomics"];
  const WEB_CLASSES = ["URL", "AbortController", "AbortSignal", "EventTarget"];
  const NODE_MODULES = `assert assert/strict async_hooks buffer crypto events fs fs/promises path perf_hooks process
    timers timers/promises url util`.split(/\s+/);

  const MODULES_UNSUPPORTED_ON_NODE_10 = ["assert/strict", "async_hooks", "crypto", "fs/promises", "timers/promises"];

  /** Lists the properties of `object`, with the inherited ones unless they are those of a language class. */
  function listNames(object) {
    const enumerableNames = new Set(Object.keys(object));
    const names = new Set();
    const typedArrayClass = Object.getPrototypeOf(Uint8Array);
    const basePrototypes = [null, Object.prototype, Function.prototype, Uint8Array, Uint8Array.prototype];
    basePrototypes.push(typedArrayClass, typedArrayClass.prototype);
    let owner = object;
    do {
      for (const name of Object.getOwnPropertyNames(owner)) names.add(name);
      owner = Object.getPrototypeOf(owner);
    } while (!basePrototypes.includes(owner));

    // Every function has some of these, depending on its kind. A window has an index for each frame.
    const functionNames = typeof object === "function" ? ["length", "name", "prototype", "arguments", "caller"] : [];
    return Array.from(names)
      .filter((name) => name !== "constructor" && !functionNames.includes(name) && !/^\d+$/.test(name))
      .map((name) => (enumerableNames.has(name) ? "+" : "") + name);
  }

  const results = [];
  function recordObject(objectName, object) {
    if (object !== undefined) results.push([objectName, listNames(object)]);
  }

  recordObject("globalThis", globalObject);
  for (const name of LANGUAGE_NAMESPACES.concat("console", "performance")) recordObject(name, globalObject[name]);
  const isOldNode = isNode && process.version.startsWith("v10.");
  for (const name of LANGUAGE_CLASSES.concat(WEB_CLASSES, isNode ? "Buffer" : [])) {
    recordObject(name, globalObject[name]);
    recordObject(`${name}.prototype`, globalObject[name] && globalObject[name].prototype);
  }
  recordObject("TypedArray.prototype", Object.getPrototypeOf(Uint8Array.prototype));
  recordObject("Event.prototype", globalObject.Event && Object.create(new Event("type")));

  if (isNode) {
    for (const specifier of NODE_MODULES) {
      if (!(isOldNode && MODULES_UNSUPPORTED_ON_NODE_10.includes(specifier)))
        recordObject(specifier, require(specifier));
    }
    recordObject("process.stdout", process.stdout);
    recordObject("process.versions", process.versions);
    recordObject("util.types", require("util").types);
    recordObject("util.inspect", require("util").inspect);
    recordObject("EventEmitter.prototype", require("events").prototype);
    recordObject("Stats", Object.create(require("fs").statSync(".")));
    recordObject("Timeout", Object.create(setTimeout(() => {}, 0)));
    recordObject("Immediate", Object.create(setImmediate(() => {})));
  }
  for (const result of results) console.log(JSON.stringify(result));
})();
