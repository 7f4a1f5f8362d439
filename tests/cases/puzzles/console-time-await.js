const sleep = ms => new Promise(r => setTimeout(r, ms));
(async () => {
  console.time('series'); await sleep(100); console.timeLog('series', 'half'); await sleep(100); console.timeEnd('series');
  console.time(); await Promise.all([sleep(1000), sleep(1200)]); console.timeEnd();
})();
