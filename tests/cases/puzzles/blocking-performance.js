const { performance } = require('perf_hooks');
function block(ms) { const end = performance.now() + ms; while (performance.now() < end); }
const t0 = performance.now();
setTimeout(() => console.log('timer at %s ms', (performance.now() - t0).toFixed(2)), 10);
Promise.resolve().then(() => { block(50); console.log('microtask done') });
