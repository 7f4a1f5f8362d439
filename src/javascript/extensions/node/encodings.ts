// The character encodings of `Buffer`.

interface Ops {
  decodeUtf8(bytes: Uint8Array): string;
  encodeUtf8(text: string): ArrayBuffer;
  /** `encoding` is `hex`, `base64`, `base64url`, `latin1` or `ascii`. */
  formatBytes(bytes: Uint8Array, encoding: string): string;
}

interface Codec {
  encode(text: string): Uint8Array;
  decode(bytes: Uint8Array): string;
}

export default (host: Host, ops: Ops) => {
  const BASE64_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

  const listCodeUnits = (text: string) => text.split("").map((character) => character.charCodeAt(0));

  /** Accepts both alphabets, skips other characters, and stops at the padding. */
  function parseBase64(text: string) {
    const bytes = [];
    let pendingBits = 0;
    let pendingBitCount = 0;
    // Node reads only the low byte of each character.
    const latin1Text = ops.formatBytes(encodeLatin1(text), "latin1");
    for (const digit of latin1Text.split("=")[0].replace(/-/g, "+").replace(/_/g, "/")) {
      const value = BASE64_DIGITS.indexOf(digit);
      if (value < 0) continue;
      pendingBits = (pendingBits << 6) | value;
      pendingBitCount += 6;
      if (pendingBitCount >= 8) {
        pendingBitCount -= 8;
        bytes.push(pendingBits >> pendingBitCount);
      }
    }
    return new Uint8Array(bytes);
  }

  /** Stops at the first pair that is not hexadecimal. */
  function parseHex(text: string) {
    const digitPairs = text.match(/[0-9a-f]{2}/giy) ?? [];
    return new Uint8Array(digitPairs.map((pair) => parseInt(pair, 16)));
  }

  function decodeUtf16(bytes: Uint8Array) {
    let text = "";
    for (let index = 0; index + 1 < bytes.length; index += 2) {
      text += String.fromCharCode(bytes[index] | (bytes[index + 1] << 8));
    }
    return text;
  }

  function createCodec(encoding: string, encode: Codec["encode"]): Codec {
    return { encode, decode: (bytes) => ops.formatBytes(bytes, encoding) };
  }

  const encodeLatin1 = (text: string) => new Uint8Array(listCodeUnits(text));
  const utf8: Codec = { encode: (text) => new Uint8Array(ops.encodeUtf8(text)), decode: ops.decodeUtf8 };
  const utf16: Codec = {
    encode: (text) => new Uint8Array(new Uint16Array(listCodeUnits(text)).buffer),
    decode: decodeUtf16,
  };
  const latin1 = createCodec("latin1", encodeLatin1);
  const codecs = new Map([
    ["utf8", utf8],
    ["utf-8", utf8],
    ["utf16le", utf16],
    ["utf-16le", utf16],
    ["ucs2", utf16],
    ["ucs-2", utf16],
    ["latin1", latin1],
    ["binary", latin1],
    ["ascii", createCodec("ascii", encodeLatin1)],
    ["hex", createCodec("hex", parseHex)],
    ["base64", createCodec("base64", parseBase64)],
    ["base64url", createCodec("base64url", parseBase64)],
  ]);

  const isEncoding = (encoding: unknown) => typeof encoding === "string" && codecs.has(encoding.toLowerCase());

  /** Returns the codec of `encoding`, which defaults to UTF-8. Throws Node's error for an unknown name. */
  function getCodec(encoding: unknown = "utf8") {
    const codec = codecs.get(String(encoding).toLowerCase());
    if (codec) return codec;
    throw host.createCodedError("TypeError", "ERR_UNKNOWN_ENCODING", `Unknown encoding: ${String(encoding)}`);
  }

  return { getCodec, isEncoding };
};
