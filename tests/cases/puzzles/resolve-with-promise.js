const v = Promise.resolve();
new Promise(r => r(v)).then(() => console.log('new Promise'));
Promise.resolve(v).then(() => console.log('Promise.resolve'));
v.then(() => console.log(1)).then(() => console.log(2)).then(() => console.log(3));
console.log(Promise.resolve(v) === v, (async () => v)() === v);
