const a = require('./a');
console.log('b sees', a.done);
setImmediate(() => console.log('b sees later', a.done));
module.exports = { done: true };
