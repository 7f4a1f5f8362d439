process.on('exit', c => console.log(`exit ${c}`));
async function* work() { try { await null; yield 1; process.exit(3) } finally { console.log('never') } }
(async () => { try { for await (const x of work()) console.log(x) } catch { console.log('nor this') } })();
