// @title A timer cannot interrupt a loop
// @expect counting | counted | timeout | immediate

setTimeout(() => console.log("timeout"), 100);
setImmediate(() => console.log("immediate"));
console.log("counting");
for (let i = 0; i < 2e9; i++) {}
console.log("counted");
