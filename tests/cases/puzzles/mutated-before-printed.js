const list = [];
for (const n of [1, 2, 3]) Promise.resolve(n).then(v => list.push({ v, nested: { deep: { deeper: { v } } } }));
console.log(list, JSON.stringify(list));
setImmediate(() => console.log(list, structuredClone(list[0]), JSON.stringify(list[0], null, 2)));
