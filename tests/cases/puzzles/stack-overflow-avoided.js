function sync(n) { return n ? sync(n - 1) : 'done' }
try { sync(1e6) } catch (e) { console.log(e instanceof RangeError, e.message) }
(function later(n) { n ? process.nextTick(later, n - 1) : console.log('ticks finished') })(15000);
console.log(sync(5000));
