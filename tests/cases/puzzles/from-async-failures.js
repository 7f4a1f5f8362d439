async function* numbers(name) {
  try {
    yield 1;
    if (name === "source") throw new Error("the source failed");
    yield 2;
  } finally {
    console.log(name, "closed");
  }
}

const report = (error) => console.log(error.message);
Array.fromAsync(numbers("source")).catch(report);
Array.fromAsync(numbers("mapped"), () => Promise.reject(new Error("the mapper failed"))).catch(report);
Array.fromAsync([Promise.reject(new Error("an item failed"))]).catch(report);

let chain = Promise.resolve();
for (let turn = 1; turn <= 10; turn++) chain = chain.then(() => console.log("turn", turn));
