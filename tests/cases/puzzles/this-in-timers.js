var name = 'global';
const obj = { name: 'obj', greet() {
  setTimeout(function () { console.log(this.name, this.constructor.name) }, 10);
  setTimeout(() => console.log(this.name), 40);
  process.nextTick(function () { console.log(this === globalThis) });
  Promise.resolve().then(function () { 'use strict'; console.log(this) });
} };
obj.greet();
console.log(this, typeof window, typeof module);
