// @title Files and timers behind a full pool
// @topic pool
// @hint Which of a file operation and a timer needs a thread?
// @lesson File operations use the same four threads, so hashes can hold them up. A timer needs no thread, and
// @lesson runs on time.

const { pbkdf2 } = require("crypto");
const hash = (rounds, done) =>
  pbkdf2("a", "b", rounds, 64, "sha512", done);
const { stat } = require("fs");

let finished = 0;
const report = () => {
  if (++finished === 1) console.log("first hash");
};
for (const _ of "1234") hash(300000, report);
stat(".", () => console.log("stat"));
setTimeout(() => console.log("timeout"), 5);

// @expect timeout | first hash | stat
