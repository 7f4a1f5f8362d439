const jobs = [50, 20].map((ms, id) => new Promise(r => setTimeout(r, ms, { id, ms, tag: 'job' + id })));
Promise.all(jobs).then(rows => { console.table(rows); console.table(['a', 1]); console.table(new Map([['k', { v: 1 }]])); console.dir({ a: { b: { c: { d: rows } } } }, { depth: null }) });
