// Prints how many microtasks pass from the call to the module's evaluation, and from there to the result.
const MAX_TURNS = 40;
let turn;
let chain;
function startCounting() {
  const ownChain = (chain = {});
  const count = () => chain === ownChain && ++turn < MAX_TURNS && queueMicrotask(count);
  turn = 0;
  count();
}
globalThis.onEvaluation = () => {
  console.log('evaluated', turn);
  startCounting();
};
(async () => {
  for (const specifiers of [['./leaf.mjs'], ['./leaf.mjs'], ['./parent.mjs'], ['./awaiting.mjs', './awaiting.mjs'], ['./script.cjs'], ['node:path'], ['./absent.mjs']]) {
    await new Promise((resolve) => setImmediate(resolve));
    const report = () => console.log(specifiers[0], turn);
    const imports = specifiers.map((specifier) => import(specifier).then(report, report));
    startCounting();
    await Promise.all(imports);
  }
})();
