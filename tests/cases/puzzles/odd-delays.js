setTimeout(() => console.log('string'), '60');
setTimeout(() => console.log('negative'), -5);
setTimeout(() => console.log('NaN'), NaN);
setTimeout(() => console.log('huge'), 2 ** 31);
setTimeout(() => console.log('fraction'), 1.9);
setTimeout(() => console.log('array'), [30]);
