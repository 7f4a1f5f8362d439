// `Buffer`. Each buffer has its own memory, where Node's small ones share a pool.

type SearchValue = number | string | Uint8Array;

export default (host: Host) => {
  const { getCodec, isEncoding } = host.load("node/encodings");

  /** Converts a string argument, whose encoding is optional, to bytes. */
  function encodeText(text: string, encoding: unknown) {
    return getCodec(typeof encoding === "string" && encoding !== "" ? encoding : undefined).encode(text);
  }

  function checkBytes(parameter: string, value: unknown) {
    if (!(value instanceof Uint8Array))
      host.throwInvalidArgumentType(parameter, "an instance of Buffer or Uint8Array", value);
  }

  function checkInteger(parameter: string, value: number, max: number) {
    if (typeof value !== "number") host.throwInvalidArgumentType(parameter, "of type number", value);
    if (!Number.isInteger(value)) host.throwOutOfRange(parameter, "an integer", value);
    if (value < 0 || value > max) host.throwOutOfRange(parameter, `>= 0 && <= ${max}`, value);
  }

  function compare(left: Uint8Array, right: Uint8Array) {
    checkBytes("buf1", left);
    checkBytes("buf2", right);
    const commonLength = Math.min(left.length, right.length);
    for (let index = 0; index < commonLength; index++) {
      if (left[index] !== right[index]) return Math.sign(left[index] - right[index]);
    }
    return Math.sign(left.length - right.length);
  }

  function searchBytes(bytes: Uint8Array, method: "indexOf" | "lastIndexOf", value: SearchValue, rest: unknown[]) {
    const [offset, encoding] = typeof rest[0] === "string" ? [undefined, rest[0]] : rest;
    let pattern = value as Uint8Array;
    if (typeof value === "number") pattern = new Uint8Array([value]);
    else if (typeof value === "string") pattern = encodeText(value, encoding);
    else checkBytes("value", value);

    let startIndex = Number(offset);
    if (startIndex < 0) startIndex += bytes.length;
    if (startIndex < 0 && method === "lastIndexOf" && pattern.length > 0) return -1;
    const { decode } = getCodec("latin1");
    return decode(bytes)[method](decode(pattern), startIndex);
  }

  /** The class of every buffer. Its constructor is that of `Uint8Array`, which methods such as `subarray` rely on. */
  class ByteBuffer extends Uint8Array {
    toString(encoding?: string, start = 0, end = this.length): string {
      return getCodec(encoding).decode(this.subarray(Math.max(start, 0), Math.max(end, 0)));
    }
    toLocaleString() {
      return this.toString();
    }
    toJSON() {
      return { type: "Buffer", data: Array.from(this) };
    }
    slice(start?: number, end?: number) {
      return this.subarray(start, end);
    }
    subarray(start?: number, end?: number): ByteBuffer {
      return Object.setPrototypeOf(super.subarray(start, end), ByteBuffer.prototype);
    }
    equals(other: Uint8Array) {
      checkBytes("otherBuffer", other);
      return compare(this, other) === 0;
    }
    compare(target: Uint8Array, targetStart?: number, targetEnd?: number, sourceStart?: number, sourceEnd?: number) {
      checkBytes("target", target);
      return compare(this.subarray(sourceStart, sourceEnd), target.subarray(targetStart, targetEnd));
    }
    copy(target: Uint8Array, targetStart = 0, sourceStart = 0, sourceEnd = this.length) {
      checkBytes("target", target);
      for (const [parameter, value] of Object.entries({ targetStart, sourceStart, sourceEnd })) {
        if (value < 0) host.throwOutOfRange(parameter, ">= 0", value);
      }
      if (targetStart >= target.length) return 0;
      const bytes = this.subarray(sourceStart, sourceEnd).subarray(0, target.length - targetStart);
      target.set(bytes, targetStart);
      return bytes.length;
    }
    /** `fill(value, start?, end?, encoding?)` */
    fill(value: SearchValue, ...rest: unknown[]) {
      const [start = 0, end = this.length] = rest.filter((argument) => typeof argument !== "string") as number[];
      checkInteger("offset", start, Number.MAX_SAFE_INTEGER);
      checkInteger("end", end, this.length);
      const encoding = rest.find((argument) => typeof argument === "string");
      const pattern = typeof value === "string" ? encodeText(value, encoding) : value;
      if (!(pattern instanceof Uint8Array)) return super.fill(pattern, start, end);
      for (let index = start; index < end; index++) this[index] = pattern[(index - start) % pattern.length];
      return this;
    }
    /** `write(text, offset?, maxLength?, encoding?)` */
    write(text: string, ...rest: unknown[]) {
      if (typeof text !== "string")
        throw host.createCodedError("TypeError", "ERR_INVALID_ARG_TYPE", "argument must be a string");
      const [offset = 0, maxLength = this.length] = rest.filter((argument) => typeof argument !== "string") as number[];
      checkInteger("offset", offset, this.length);
      checkInteger("length", maxLength, this.length);
      const codec = getCodec(rest.find((argument) => typeof argument === "string"));
      const bytes = codec.encode(text);
      let length = Math.min(bytes.length, maxLength, this.length - offset);
      // A partial character is not written.
      if (codec === getCodec("utf16le")) length -= length % 2;
      while (codec === getCodec("utf8") && (bytes[length] & 0xc0) === 0x80) length--;
      this.set(bytes.subarray(0, length), offset);
      return length;
    }
    indexOf(value: SearchValue, ...rest: unknown[]) {
      return searchBytes(this, "indexOf", value, rest);
    }
    lastIndexOf(value: SearchValue, ...rest: unknown[]) {
      return searchBytes(this, "lastIndexOf", value, rest);
    }
    includes(value: SearchValue, ...rest: unknown[]) {
      return searchBytes(this, "indexOf", value, rest) >= 0;
    }
  }

  /** Returns a view of `byteCount` bytes of `bytes` at `offset`, or throws Node's error if they are out of bounds. */
  function createView(bytes: Uint8Array, offset: number, byteCount: number) {
    if (typeof offset !== "number") host.throwInvalidArgumentType("offset", "of type number", offset);
    if (Math.floor(offset) !== offset) host.throwOutOfRange("offset", "an integer", offset);
    const maxOffset = bytes.length - byteCount;
    if (maxOffset < 0) {
      throw host.createCodedError(
        "RangeError",
        "ERR_BUFFER_OUT_OF_BOUNDS",
        "Attempt to access memory outside buffer bounds",
      );
    }
    if (offset < 0 || offset > maxOffset) host.throwOutOfRange("offset", `>= 0 and <= ${maxOffset}`, offset);
    return new DataView(bytes.buffer, bytes.byteOffset + offset, byteCount) as unknown as Record<string, Callable>;
  }

  /** Defines the `read` and `write` methods of a number type. `viewType` is its name in the methods of `DataView`. */
  function defineNumberMethods(typeName: string, viewType: string, byteCount: number, min: number, max: number) {
    for (const byteOrder of byteCount === 1 ? [""] : ["LE", "BE"]) {
      const isLittleEndian = byteOrder === "LE";
      Object.assign(ByteBuffer.prototype, {
        [`read${typeName}${byteOrder}`](this: Uint8Array, offset = 0) {
          return createView(this, offset, byteCount)[`get${viewType}`](0, isLittleEndian);
        },
        [`write${typeName}${byteOrder}`](this: Uint8Array, value: number, offset = 0) {
          if (value < min || value > max) host.throwOutOfRange("value", `>= ${min} and <= ${max}`, value);
          createView(this, offset, byteCount)[`set${viewType}`](0, value, isLittleEndian);
          return offset + byteCount;
        },
      });
    }
  }
  for (const bitCount of [8, 16, 32]) {
    const signBit = 2 ** (bitCount - 1);
    defineNumberMethods(`Int${bitCount}`, `Int${bitCount}`, bitCount / 8, -signBit, signBit - 1);
    defineNumberMethods(`UInt${bitCount}`, `Uint${bitCount}`, bitCount / 8, 0, 2 * signBit - 1);
    defineNumberMethods(`Uint${bitCount}`, `Uint${bitCount}`, bitCount / 8, 0, 2 * signBit - 1);
  }
  defineNumberMethods("Float", "Float32", 4, -Infinity, Infinity);
  defineNumberMethods("Double", "Float64", 8, -Infinity, Infinity);

  const isArrayBuffer = (value: unknown) => /ArrayBuffer\]$/.test(Object.prototype.toString.call(value));

  function from(value: unknown, encodingOrOffset?: unknown, length?: number): ByteBuffer {
    if (typeof value === "string") return new ByteBuffer(encodeText(value, encodingOrOffset).buffer as ArrayBuffer);
    if (isArrayBuffer(value)) return new ByteBuffer(value as ArrayBuffer, encodingOrOffset as number, length);
    if (typeof value === "object" && value !== null) {
      const source = value as Properties;
      const primitive: unknown = value.valueOf?.();
      if (typeof primitive === "string") return from(primitive, encodingOrOffset);
      if (source.length !== undefined) return new ByteBuffer(value as ArrayLike<number>);
      if (source.type === "Buffer" && Array.isArray(source.data)) return new ByteBuffer(source.data);
    }
    const expectedTypes = "of type string or an instance of Buffer, ArrayBuffer, or Array or an Array-like Object";
    return host.throwInvalidArgumentType("first", expectedTypes, value);
  }

  function alloc(size: number, fillValue?: SearchValue, encoding?: string) {
    if (typeof size !== "number") host.throwInvalidArgumentType("size", "of type number", size);
    if (!(size >= 0)) host.throwOutOfRange("size", `>= 0 && <= ${Number.MAX_SAFE_INTEGER}`, size);
    const buffer = new ByteBuffer(size);
    return fillValue ? buffer.fill(fillValue, encoding) : buffer;
  }

  function concat(parts: Uint8Array[], totalLength?: number) {
    if (!Array.isArray(parts)) host.throwInvalidArgumentType("list", "an instance of Array", parts);
    parts.forEach((part, index) => checkBytes(`list[${index}]`, part));
    if (parts.length === 0) return alloc(0);
    const buffer = alloc(totalLength ?? parts.reduce((sum, part) => sum + part.length, 0));
    let offset = 0;
    for (const part of parts) offset += ByteBuffer.prototype.copy.call(part, buffer, offset);
    return buffer;
  }

  function byteLength(value: string | ArrayBufferView, encoding?: string) {
    if (typeof value === "string") return encodeText(value, isEncoding(encoding) ? encoding : undefined).length;
    if (ArrayBuffer.isView(value) || isArrayBuffer(value)) return value.byteLength;
    return host.throwInvalidArgumentType("string", "of type string or an instance of Buffer or ArrayBuffer", value);
  }

  /** The deprecated constructor, which also works without `new`. */
  function Buffer(value: unknown, encodingOrOffset?: unknown, length?: number) {
    host.load("node/warnings").warnOfBufferConstructor();
    return typeof value === "number" ? alloc(value) : from(value, encodingOrOffset, length);
  }
  Buffer.prototype = ByteBuffer.prototype;
  Buffer.prototype.constructor = Buffer;
  Object.setPrototypeOf(Buffer, Uint8Array);
  Object.defineProperty(Buffer, Symbol.species, { value: ByteBuffer, configurable: true });
  const bufferClass = Object.assign(Buffer, {
    from,
    of: (...bytes: number[]) => from(bytes),
    alloc,
    allocUnsafe: (size: number) => alloc(size),
    allocUnsafeSlow: (size: number) => alloc(size),
    isBuffer: (value: unknown) => value instanceof ByteBuffer,
    isEncoding,
    compare,
    concat,
    byteLength,
  });
  return { Buffer: bufferClass };
};
