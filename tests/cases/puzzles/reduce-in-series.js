const delay = (ms, v) => new Promise(r => setTimeout(r, ms, v));
[300, 100, 200].reduce(async (acc, ms) => { console.log('start', ms); return [...await acc, await delay(ms, { ms })] }, []).then(console.log);
console.log([1, 2].map(async x => x), [1, 2].filter(async () => false));
