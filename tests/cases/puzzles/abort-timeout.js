const { setTimeout: sleep } = require('node:timers/promises');
const ac = new AbortController();
ac.signal.addEventListener('abort', e => console.log(e.type, ac.signal.aborted, ac.signal.reason.name), { once: true });
sleep(500, 'late', { signal: ac.signal }).then(console.log, e => console.log(e));
sleep(100, 'early', { signal: ac.signal }).then(v => { console.log(v); ac.abort(); console.log(ac) });
sleep(900, 0, { signal: AbortSignal.timeout(200) }).catch(e => console.log(e.cause.name));
