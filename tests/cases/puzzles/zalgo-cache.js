const { readFile } = require('fs');
const cache = new Map();
function read(name, cb) { cache.has(name) ? cb(cache.get(name)) : readFile(name, 'utf8', (e, d) => { cache.set(name, d); cb(d) }) }
function reader(name) { const ls = []; read(name, v => ls.forEach(l => l(v))); return { onReady: l => ls.push(l) } }
reader(__filename).onReady(() => { console.log('first'); reader(__filename).onReady(() => console.log('second')) });
