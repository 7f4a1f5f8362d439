// @title A hash runs beside the loop
// @topic pool
// @hint Which thread computes the hash, and what is the main thread free to do meanwhile?
// @lesson `pbkdf2` with a callback runs on a thread of the pool. The loop goes on, and runs the callback in
// @lesson the poll phase once the result is ready.

const { pbkdf2 } = require("crypto");
const hash = (rounds, done) =>
  pbkdf2("a", "b", rounds, 64, "sha512", done);

hash(300000, () => console.log("hash"));
setTimeout(() => console.log("timeout"), 0);
console.log("script");

// @expect script | timeout | hash
