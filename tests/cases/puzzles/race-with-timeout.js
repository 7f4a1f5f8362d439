const withTimeout = (p, ms) => { let t; return Promise.race([p, new Promise((_, no) => t = setTimeout(no, ms, new Error(`Timed out in ${ms}`)))]).finally(() => clearTimeout(t)) };
const job = (ms) => new Promise(r => setTimeout(() => { console.log('job', ms, 'finished'); r(ms) }, ms));
withTimeout(job(50), 100).then(console.log);
withTimeout(job(300), 150).catch(e => console.log(e.toString()));
