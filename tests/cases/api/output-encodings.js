const fs = require("fs");

process.stdout.write("68690a", "hex");
console.log(fs.writeSync(1, Buffer.from("abcdef\n"), 3), fs.writeSync(1, Buffer.from("ab\ncd"), 1, 2));
console.log(fs.writeSync(1, "w6kK", null, "base64"));
console.log(fs.existsSync(`${__dirname}/missing/../buffer.js`), fs.existsSync(`${__dirname}/../api/buffer.js`));
console.log(structuredClone(new Error("outer", { cause: { depth: 1 } })).cause);
