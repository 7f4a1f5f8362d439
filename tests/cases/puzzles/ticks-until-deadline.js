const start = Date.now();
setTimeout(() => console.log('timer at last'), 5);
(function spin() { if (Date.now() - start < 40) process.nextTick(spin); else console.log('spun') })();
