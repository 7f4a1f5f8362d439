import './with%20space.mjs';
import './with space.mjs';
import './with space.mjs?second';
import data from './data.json' with { type: 'json' };
console.log(data, import.meta.resolve('./x.js').endsWith('/import-urls/x.js'));
for (const specifier of ['./with space', '.', './data.json', 'absent']) await import(specifier).catch((error) => console.log(error.code));
