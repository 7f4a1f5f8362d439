console.time('loop');
setTimeout(() => console.log('timeout'), 0);
console.log('counting');
for (var i = 0; i < 1e8; i++) {}
let n = 0; while (n < 5000000) n++;
console.timeEnd('loop');
console.log(i, n);
