const crypto = require("crypto");
const { promisify } = require("util");

for (const digest of ["sha1", "sha224", "SHA256", "sha384", "sha512"]) {
  console.log(crypto.pbkdf2Sync("pé", Buffer.from([1, 2]), 3, 33, digest).toString("hex"));
}
console.log(crypto.scryptSync("a", "b", 16, { N: 16, r: 2, p: 2 }).toString("base64"));
for (const action of [
  () => crypto.pbkdf2("a", "b", 0, 1, "sha1", () => {}),
  () => crypto.pbkdf2("a", "b", 1, 1, () => {}),
  () => crypto.pbkdf2("a", "b", 1, 1, "sha1"),
  () => crypto.pbkdf2Sync(1, "b", 1, 1, "sha1"),
  () => crypto.scryptSync("a", "b", 1, { N: 3 }),
  () => crypto.scryptSync("a", "b", 1, { N: 2 ** 15 }),
  () => crypto.randomBytes(-1),
]) {
  try {
    action();
  } catch (error) {
    console.log(error.name, error.code);
  }
}
crypto.randomBytes(0, (error, bytes) => console.log("empty", error, bytes));
crypto.pbkdf2("a", "b", 1, 4, "sha1", async (error, key) => {
  console.log(error, key);
  console.log(await promisify(crypto.scrypt)("a", "b", 4, { cost: 4 }));
  crypto.randomBytes(5, (error, bytes) => console.log(error, bytes.length));
});
console.log("end");
