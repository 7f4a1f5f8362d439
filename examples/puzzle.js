setTimeout(() => console.log("timeout"), 0);
setImmediate(() => console.log("immediate"));

async function main() {
  console.log("start");
  await null;
  console.log("after await");
}

main().then(() => console.log("then"));
queueMicrotask(() => console.log("microtask"));
process.nextTick(() => console.log("tick"));

// @expect start | tick | after await | microtask | then | timeout | immediate
// @expect start | tick | after await | microtask | then | immediate | timeout
