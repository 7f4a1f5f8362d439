// @title The interview classic
// @expect start | first begins | second | executor | end | tick | first resumes | then | timeout

async function first() {
  console.log("first begins");
  await second();
  console.log("first resumes");
}

async function second() {
  console.log("second");
}

console.log("start");
setTimeout(() => console.log("timeout"), 0);
first();
new Promise((resolve) => {
  console.log("executor");
  resolve();
}).then(() => console.log("then"));
process.nextTick(() => console.log("tick"));
console.log("end");
