function someAsyncApiCall(callback) { callback() }
try { someAsyncApiCall(() => console.log('bar', bar)) } catch (e) { console.log(e.message) }
process.nextTick(() => console.log('bar', bar, hoisted));
console.log(hoisted, typeof declared);
let bar = 1; var hoisted = 2;
function declared() {}
{ function inBlock() { return 'block'.substr(1) } }
console.log(inBlock());
