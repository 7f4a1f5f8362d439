import { setInterval, scheduler } from 'timers/promises';
let n = 0;
for await (const v of setInterval(50, 'beat')) { console.log(v, ++n); if (n === 3) break }
await scheduler.wait(10); await scheduler.yield();
console.log('done');
