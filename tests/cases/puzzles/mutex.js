class Mutex { #last = Promise.resolve(); run(f) { const r = this.#last.then(f); this.#last = r.catch(() => {}); return r } }
let balance = 100; const m = new Mutex();
const withdraw = async n => { const b = balance; await null; balance = b - n; console.log({ n, balance }) };
Promise.all([withdraw(10), withdraw(20)]).then(() => Promise.all([m.run(() => withdraw(1)), m.run(() => withdraw(2))])).then(console.log);
