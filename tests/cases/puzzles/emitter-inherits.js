var EventEmitter = require('events').EventEmitter, util = require('util');
function MyEmitter() { EventEmitter.call(this); var self = this; process.nextTick(function () { self.emit('event', { at: 'tick' }) }) }
util.inherits(MyEmitter, EventEmitter);
new MyEmitter().on('event', function (x) { console.log('an event occurred!', x) });
