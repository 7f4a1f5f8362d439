export let count = 0;
export const bump = () => ++count;
console.log('counter');
queueMicrotask(() => console.log('counter microtask'));
