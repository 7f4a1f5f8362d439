function throttle(fn, ms) { let last = 0; return (...a) => { const now = Date.now(); if (now - last >= ms) { last = now; fn(...a) } } }
const log = throttle(x => console.log('ran', x), 100);
log(0); log(1);
setTimeout(log, 50, 2);
setTimeout(log, 160, 3);
