// @title The fifth job
// @topic pool
// @hint How many threads does the pool have, and how many are free for the short job?
// @lesson The pool has four threads by default. A fifth job cannot start until one of the four has finished,
// @lesson however short it is.

const { pbkdf2 } = require("crypto");
const hash = (rounds, done) =>
  pbkdf2("a", "b", rounds, 64, "sha512", done);

let finished = 0;
const report = () => {
  if (++finished === 1) console.log("first long");
};
for (const _ of "1234") hash(300000, report);
hash(1, () => console.log("short"));

// @expect first long | short
