let p = Promise.resolve();
for (let i = 1; i < 9; i++) p = p.then(() => console.log(i));
await null;
throw new Error('top level');
