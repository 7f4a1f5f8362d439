const text = "aé😀?>";
for (const encoding of ["utf8", "utf16le", "latin1", "ascii", "hex", "base64", "base64url"]) {
  console.log(encoding, JSON.stringify(Buffer.from(text).toString(encoding)), Buffer.from(text + "0", encoding));
}
console.log(Buffer.from("a-_b=c", "base64"), Buffer.from("0aFz1", "hex"), Buffer.byteLength("é"), Buffer.of(1, 257));
console.log(Buffer.concat([Buffer.from("a")], 3), Buffer.concat([Buffer.from("ab"), Buffer.from("cd")], 3));
console.log(Buffer.from(new Uint8Array([1, 2, 3]).buffer, 1, 1), Buffer.from(Buffer.from("a").toJSON()));
const bytes = Buffer.from("abca");
console.log(bytes.lastIndexOf("a"), bytes.indexOf("a", -1), bytes.lastIndexOf(97, -2), bytes.includes("62", "hex"));
console.log(bytes.slice(1, -1), bytes.map((byte) => byte + 1), bytes.compare(Buffer.from("abd")), bytes.toString("utf8", 1, 3));
const target = Buffer.alloc(8, "xy");
console.log(bytes.copy(target, 6), target.write("éé", 0, 3), target, Buffer.alloc(3).fill("61", "hex"));
console.log(target.writeInt16BE(-2, 1), target.readUInt16LE(1), target.writeFloatLE(1.5, 4), target.readFloatLE(4));
for (const action of [() => bytes.readUInt32LE(1), () => bytes.writeUInt8(256), () => bytes.toString("x")]) {
  try {
    action();
  } catch (error) {
    console.log(error.code, error.message);
  }
}
