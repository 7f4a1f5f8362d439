process.nextTick(() => console.log('tick 1'));
process.nextTick(() => { console.log('tick 2'); process.nextTick(() => console.log('inner tick')); Promise.resolve().then(() => console.log('promise in tick')) });
Promise.resolve().then(() => { console.log('promise 1'); process.nextTick(() => console.log('tick in promise')); queueMicrotask(() => console.log('microtask in promise')) });
queueMicrotask(() => console.log('microtask'));
