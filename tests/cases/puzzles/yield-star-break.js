async function* page(number) {
  try {
    yield `${number}a`;
    yield `${number}b`;
  } finally {
    console.log("page", number, "closed");
  }
}

async function* pages() {
  yield* page(1);
  yield* page(2);
}

setImmediate(() => console.log("immediate"));
(async () => {
  for await (const item of pages()) {
    console.log(item);
    if (item === "2a") break;
  }
  console.log("done");
})();
