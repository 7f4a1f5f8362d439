async function* gen() { try { console.log('a', yield 1); yield await 2; } finally { console.log('cleanup'); await null; } }
const g = gen();
g.next('x').then(console.log); g.next('y').then(console.log); g.return('r').then(console.log); g.next().then(console.log);
let p = Promise.resolve(); for (let i = 0; i < 10; i++) p = p.then(() => console.log('t' + i));
console.log(g, gen);
