async function a() { return 1 }
async function b() { return Promise.resolve(2) }
async function c() { return await Promise.resolve(3) }
async function d() { return { then(r) { r(4) } } }
[a, b, c, d].reverse().forEach(f => f().then(v => console.log(f.name, v)));
Promise.resolve().then(() => console.log('t1')).then(() => console.log('t2')).then(() => console.log('t3')).then(() => console.log('t4'));
