const open = (name) => ({
  [Symbol.dispose]: () => console.log('dispose', name),
  [Symbol.asyncDispose]: async () => console.log('asyncDispose', name),
});
Promise.resolve()
  .then(() => console.log('turn 1'))
  .then(() => console.log('turn 2'));
{
  using first = open('first');
  await using second = open('second');
  console.log('body');
}
console.log('after');
