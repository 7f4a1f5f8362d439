const beat = setInterval(() => console.log('beat'), 100).unref();
const t = setTimeout(() => console.log('watchdog', t._destroyed), 150);
setTimeout(() => { console.log('refresh'); t.refresh() }, 120);
process.on('exit', () => console.log(beat.hasRef(), t._destroyed));
