Promise.try(() => { console.log('sync'); throw 'thrown' }).catch(console.log);
Array.fromAsync([1, Promise.resolve(2)]).then(console.log);
let p = Promise.resolve(); for (let i = 0; i < 8; i++) p = p.then(() => console.log(i));
