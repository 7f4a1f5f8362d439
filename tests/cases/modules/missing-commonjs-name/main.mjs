import { b } from './library.cjs';
console.log('ran', b);
