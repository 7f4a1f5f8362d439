import './parts/slow.mjs';
import { count, bump } from './parts/counter.mjs';
import legacy, { named } from './parts/legacy.cjs';
import * as fs from 'node:fs';
console.log('main', count, bump(), count, legacy, named, typeof fs.readFile);
