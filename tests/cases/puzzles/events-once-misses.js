const { EventEmitter, once } = require('node:events');
const ee = new EventEmitter();
(async () => { await once(ee, 'bar'); console.log('bar'); await once(ee, 'foo'); console.log('foo') })();
process.nextTick(() => { ee.emit('bar'); ee.emit('foo') });
