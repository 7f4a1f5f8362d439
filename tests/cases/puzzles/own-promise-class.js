class MyPromise {
  state = 'pending'; callbacks = [];
  constructor(run) { run(v => { if (this.state !== 'pending') return; this.state = 'fulfilled'; this.value = v; this.callbacks.forEach(queueMicrotask) }) }
  then(f) { return new MyPromise(r => { const go = () => r(f(this.value)); this.state === 'pending' ? this.callbacks.push(go) : queueMicrotask(go) }) }
}
const mine = new MyPromise(r => r(1));
console.log(mine.then(v => (console.log('mine', v), v + 1)));
(async () => console.log('awaited', await mine))();
Promise.resolve().then(() => console.log('native 1')).then(() => console.log('native 2'));
