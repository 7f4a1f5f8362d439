const start = Date.now();
console.log('start');
setTimeout(() => console.log(`timer after ${Date.now() - start}ms`), 100);
while (Date.now() - start < 500) { /* block */ }
console.log('end');
