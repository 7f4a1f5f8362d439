class Stack extends Array {}
class Money { [Symbol.for('nodejs.util.inspect.custom')]() { return '$5' } }
class Tagged { get [Symbol.toStringTag]() { return 'Label' } }
const sparse = [1, , , 4]; sparse[10] = 5; sparse.extra = true;
const shared = { get a() { return 1 }, set b(v) {}, __proto__: { inherited: 1 } };
setImmediate(() => {
  console.log(Stack.from([1]), { price: new Money() }, new Tagged(), sparse, shared);
  console.log(['apple', 'banana', 'cherry', 'dragonfruit', 'elderberry', 'fig', 'grape', 'honeydew'], 'x'.repeat(3));
  console.log({ text: 'first line of a long string that goes on\nsecond line that is long as well, and more\n' });
  console.log(new Map([[{ k: 1 }, new Set([[1, [2]]])]]), new ArrayBuffer(2), Object.assign(() => {}, { cached: 1 }));
  console.log([new Error('inner')], Object.assign(new TypeError('t'), { code: 1 }), new Date(NaN), new String('s'));
});
