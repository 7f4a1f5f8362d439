const then = Promise.prototype.then;
Promise.prototype.then = function (...args) { console.log('then called with', args.length); return then.apply(this, args) };
(async () => { await Promise.resolve(); console.log('await does not call it') })();
Promise.resolve().catch(() => {}).finally(() => console.log('finally'));
