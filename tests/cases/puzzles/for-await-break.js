const source = { [Symbol.asyncIterator]() { let i = 0; return { next: async () => ({ value: i++, done: false }), async return() { console.log('closed'); return {} } } } };
(async () => { for await (const x of source) { console.log(x); if (x == 2) break } console.log('after') })();
let p = Promise.resolve(); for (let i = 0; i < 6; i++) p = p.then(() => console.log('t' + i));
