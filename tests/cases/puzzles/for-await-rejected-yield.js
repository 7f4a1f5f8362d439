function* jobs() {
  try {
    yield Promise.resolve("first");
    yield Promise.reject(new Error("second failed"));
  } finally {
    console.log("generator closed");
  }
}

(async () => {
  try {
    for await (const job of jobs()) console.log(job);
  } catch (error) {
    console.log(error.message);
  }
})();

let chain = Promise.resolve();
for (let turn = 1; turn <= 6; turn++) chain = chain.then(() => console.log("turn", turn));
