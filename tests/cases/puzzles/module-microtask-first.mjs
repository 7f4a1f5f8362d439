import process from 'node:process';
setImmediate(() => console.log('immediate'));
process.nextTick(() => console.log('tick'));
Promise.resolve().then(() => console.log('promise'));
console.log(typeof require, this, import.meta.url.startsWith('file:'));
await 0;
console.log('after await');
