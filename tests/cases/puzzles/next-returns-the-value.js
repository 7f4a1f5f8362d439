// `next` should return `{ value, done }`, not the value itself.
const numbers = {
  count: 0,
  [Symbol.asyncIterator]() {
    return this;
  },
  next() {
    return ++this.count;
  },
  return() {
    console.log("closed");
  },
};

async function main() {
  for await (const number of numbers) console.log(number);
}

main().catch((error) => console.log(error.message));
Promise.resolve()
  .then(() => console.log("first turn"))
  .then(() => console.log("second turn"));
