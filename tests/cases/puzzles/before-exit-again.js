let n = 0;
process.on('beforeExit', code => { console.log('beforeExit', code); if (n++ < 2) setTimeout(() => console.log('more', n), 10) });
process.once('exit', code => { console.log('exit', code); setTimeout(() => console.log('never')); process.nextTick(() => console.log('no tick')); Promise.resolve().then(() => console.log('microtask')) });
console.log('last line');
