exports.done = false;
console.log('a sees', require('./b').done);
exports.done = true;
