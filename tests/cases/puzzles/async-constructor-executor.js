new Promise(async (resolve) => { console.log('executor'); await null; resolve('ok'); console.log('after resolve') }).then(console.log);
process.on('unhandledRejection', e => console.log('lost:', e.message));
new Promise(async () => { throw new Error('in async executor') }).catch(() => console.log('never'));
