// @title A synchronous hash blocks it
// @topic pool
// @hint Can a timer run while the script is still running?
// @lesson `pbkdf2Sync` computes on the main thread. No callback runs until it returns and the script ends,
// @lesson however overdue a timer is.

const { pbkdf2Sync } = require("crypto");

setTimeout(() => console.log("timeout"), 0);
pbkdf2Sync("a", "b", 100000, 64, "sha512");
console.log("hash");

// @expect hash | timeout
