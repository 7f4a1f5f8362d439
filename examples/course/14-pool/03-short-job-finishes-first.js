// @title Jobs finish by length
// @topic pool
// @hint The pool has four threads. Does the second job have to wait for the first?
// @lesson Jobs on different threads run at the same time, so their callbacks come in the order in which they
// @lesson finish.

const { pbkdf2 } = require("crypto");
const hash = (rounds, done) =>
  pbkdf2("a", "b", rounds, 64, "sha512", done);

hash(300000, () => console.log("long"));
hash(1, () => console.log("short"));

// @expect short | long
