const resource = { [Symbol.asyncDispose]: async () => console.log('dispose') };
function fail() {
  throw new Error('failed');
}
(async () => {
  await using first = fail();
})().catch(() => console.log('initializer threw'));
(async () => {
  await using first = resource;
  fail();
  await using second = resource;
})().catch(() => console.log('second is unreached'));
(function count(turn) {
  console.log('turn', turn);
  if (turn < 4) queueMicrotask(() => count(turn + 1));
})(0);
