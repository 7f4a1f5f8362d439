function callback() {}
const timer = setTimeout(callback, 5, "a");
const immediate = setImmediate(callback);
console.log("_onTimeout" in timer, "_onImmediate" in timer, "_onImmediate" in immediate, "refresh" in immediate);
console.log(timer._onTimeout === callback, timer._timerArgs, timer._idleTimeout, timer._repeat, immediate._argv);
clearTimeout(timer);
clearImmediate(immediate);
console.log(timer._onTimeout, timer._idleTimeout, timer._destroyed, immediate._onImmediate);
if (Symbol.dispose && timer[Symbol.dispose]) {
  setTimeout(() => console.log("disposed timer"))[Symbol.dispose]();
  setImmediate(() => console.log("disposed immediate"))[Symbol.dispose]();
}
