const a = setImmediate(() => { console.log('a'); clearImmediate(b); setImmediate(() => console.log('next turn')) });
const b = setImmediate(() => console.log('b'));
setImmediate(() => console.log('c'));
const t1 = setTimeout(() => { console.log('t1'); clearInterval(t2) }, 50), t2 = setTimeout(() => console.log('t2'), 50);
