async function* inner() { yield 'i1'; return 'done' }
async function* outer() { console.log(yield* inner()); yield* ['s1', Promise.resolve('s2')] }
(async () => { for await (const v of outer()) console.log(v) })();
let p = Promise.resolve(); for (let i = 0; i < 16; i++) p = p.then(() => console.log(i));
