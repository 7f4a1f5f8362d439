const EventEmitter = require('events');
const e = new EventEmitter();
e.on('x', function (a) { console.log('on', a, this === e) }).once('x', a => console.log('once', a));
e.prependListener('x', a => setImmediate(() => console.log('deferred', a)));
console.log(e.emit('x', 1), e.emit('x', 2), e.emit('y'), e.listenerCount('x'), e.eventNames());
console.log(new EventEmitter().on('y', function listener() {}));
