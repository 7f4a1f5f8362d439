// @title One thread, one job at a time
// @topic pool
// @hint `UV_THREADPOOL_SIZE` is the number of threads. Where does the second job wait?
// @lesson A job that finds no free thread waits in a queue. With one thread, jobs finish in the order in which
// @lesson they were submitted.

// @env UV_THREADPOOL_SIZE=1
const { pbkdf2 } = require("crypto");
const hash = (rounds, done) =>
  pbkdf2("a", "b", rounds, 64, "sha512", done);

hash(300000, () => console.log("long"));
hash(1, () => console.log("short"));

// @expect long | short
