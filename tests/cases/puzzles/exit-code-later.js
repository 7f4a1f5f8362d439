process.exitCode = 2;
setTimeout(() => { console.log('code was', process.exitCode); process.exit() }, 30);
setInterval(() => console.log('never'), 1000);
