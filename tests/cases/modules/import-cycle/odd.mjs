import { even } from './even.mjs';
import { name } from './main.mjs';
console.log('odd');
export const odd = (n) => n !== 0 && even(n - 1) && name;
