const { AsyncLocalStorage, AsyncResource } = require('node:async_hooks');
const storage = new AsyncLocalStorage();
const report = (label) => console.log(label, storage.getStore());
let release;
const gate = new Promise((resolve) => (release = resolve));
async function* generate() {
  await gate;
  yield report('generator');
}
const bound = storage.run('a', () => {
  gate.then(() => report('then'));
  (async () => {
    await gate;
    report('await');
    for await (const item of [gate]) report('for await');
    for await (const item of generate()) report('after yield');
  })();
  process.nextTick(report, 'tick');
  setTimeout(() => require('fs').stat(__filename, () => report('stat')), 50);
  storage.exit(report, 'exit');
  return AsyncResource.bind(() => report('bound'));
});
storage.run('b', () => setImmediate(() => (release(), bound(), report('immediate'))));
report('outside');
