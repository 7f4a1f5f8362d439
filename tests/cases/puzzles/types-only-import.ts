import type { EventEmitter } from 'node:events';
let unused: EventEmitter | undefined;
Promise.resolve<number>(1).then((n: number) => console.log('promise', n, unused));
process.nextTick(() => console.log('tick'));
