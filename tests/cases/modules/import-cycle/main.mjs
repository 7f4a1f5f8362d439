import { even } from './even.mjs';
console.log(even(10));
export const name = 'main';
