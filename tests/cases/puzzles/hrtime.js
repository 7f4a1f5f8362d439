const start = process.hrtime();
const big = process.hrtime.bigint();
setTimeout(() => {
  const [s, ns] = process.hrtime(start);
  console.log(`took ${s * 1e3 + ns / 1e6}ms`, typeof big);
}, 120);
