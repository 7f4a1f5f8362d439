// @title Two equal jobs
// @topic pool
// @hint Both start at almost the same moment, on different threads. What decides which ends first?
// @lesson The operating system schedules the threads, so jobs of equal length can finish in either order.

const { pbkdf2 } = require("crypto");
const hash = (rounds, done) =>
  pbkdf2("a", "b", rounds, 64, "sha512", done);

hash(20000, () => console.log("A"));
hash(20000, () => console.log("B"));

// @expect A | B
// @expect B | A
