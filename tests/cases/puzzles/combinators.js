const ok = (v, ms) => new Promise(r => setTimeout(r, ms, v));
const no = (v, ms) => new Promise((_, r) => setTimeout(r, ms, new Error(v)));
Promise.allSettled([ok('a', 100), no('b', 200), 3]).then(console.log);
Promise.any([no('c', 100), no('d', 300)]).catch(e => console.log(e, e.errors.length));
Promise.race([ok('slow', 500), no('fast', 400)]).then(console.log, e => console.log('race', e.message));
Promise.all([]).then(v => console.log('empty', v));
console.log(Promise.all([]), Promise.all([1]), Promise.race([]));
