import { on, EventEmitter } from 'node:events';
const ee = new EventEmitter(), ac = new AbortController();
process.nextTick(() => { ee.emit('foo', 'bar'); ee.emit('foo', 42) });
setTimeout(() => ac.abort(), 50);
try { for await (const event of on(ee, 'foo', { signal: ac.signal })) console.log(event) } catch (e) { console.log(e.name, e.code) }
