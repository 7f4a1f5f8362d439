async function save() { throw new TypeError('cannot save') }
setTimeout(() => console.log('never'), 50);
save();
process.nextTick(() => console.log('tick'));
Promise.resolve().then(() => console.log('microtask'));
