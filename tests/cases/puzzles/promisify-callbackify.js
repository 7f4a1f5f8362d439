const util = require('util');
const wait = util.promisify(setTimeout);
const add = util.promisify((a, b, cb) => a < 0 ? cb(new Error('negative')) : cb(null, a + b));
util.callbackify(async x => x * 2)(21, (err, v) => console.log('callback', err, v));
add(1, 2).then(console.log); add(-1, 0).catch(e => console.log(util.format('%s!', e.message)));
wait(30, 'waited').then(console.log);
