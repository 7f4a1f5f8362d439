const { EventEmitter } = require('events');
const e = new EventEmitter();
try { e.emit('error', new Error('nobody listens')) } catch (err) { console.log(err.message) }
try { e.emit('error', 'text') } catch (err) { console.log(err.code, err.message) }
e.on('newListener', name => console.log('new', name));
e.on('removeListener', name => console.log('removed', name));
const a = () => { console.log('a'); e.off('go', b) }, b = () => console.log('b');
e.on('go', a).on('go', b); e.emit('go'); e.emit('go'); e.removeAllListeners();
