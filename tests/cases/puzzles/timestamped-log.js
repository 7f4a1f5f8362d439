const t0 = Date.now();
const elapsed = () => Date.now() - t0;
function log(msg) { console.log(`[${elapsed()}ms] ${msg}`) }
log('start');
let n = 0;
const id = setInterval(() => { log('tick ' + ++n); if (n === 5) clearInterval(id) }, 100);
setTimeout(() => log('middle'), 250);
