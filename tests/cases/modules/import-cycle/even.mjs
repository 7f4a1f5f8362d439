import { odd } from './odd.mjs';
console.log('even');
export const even = (n) => n === 0 || odd(n - 1);
