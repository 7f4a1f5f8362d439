let batch = null;
const load = id => { if (!batch) { batch = []; Promise.resolve().then(() => process.nextTick(() => { const b = batch; batch = null; console.log('batch', b.map(x => x.id)); b.forEach(x => x.resolve(x.id * 2)) })) }
  const { promise, resolve } = Promise.withResolvers(); batch.push({ id, resolve }); return promise };
load(1).then(load).then(console.log); load(2);
(async () => { await 0; await 0; load(3) })();
