// @title A race at the top level, and none after I/O
// @expect immediate | timeout | immediate after I/O | timeout after I/O
// @expect timeout | immediate | immediate after I/O | timeout after I/O

const fs = require("node:fs");

let left = 2;
function done(name) {
  console.log(name);
  if (--left > 0) return;
  fs.readFile(__filename, () => {
    setTimeout(() => console.log("timeout after I/O"), 0);
    setImmediate(() => console.log("immediate after I/O"));
  });
}

setTimeout(done, 0, "timeout");
setImmediate(done, "immediate");
