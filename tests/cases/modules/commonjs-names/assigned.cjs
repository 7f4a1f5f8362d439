Object.defineProperty(exports, '__esModule', { value: true });
exports.e = 1;
module.exports['f'] = 2;
Object.assign(exports, { g: 3 });
