const obj = { get then() { console.log('get then'); return (ok) => { console.log('call then'); ok(42) } } };
Promise.resolve(obj).then(v => console.log(v));
(async () => console.log(await obj))();
console.log(obj);
