const hooks = require('async_hooks'), fs = require('fs');
console.log('start');
const types = new Map();
hooks.createHook({ init(id, type) { types.set(id, type); fs.writeSync(1, `init ${type}\n`) }, before(id) { fs.writeSync(1, `before ${types.get(id)}\n`) } }).enable();
setTimeout(() => { console.log('a'); console.log('b') }, 30);
