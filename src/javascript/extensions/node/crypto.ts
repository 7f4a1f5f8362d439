// `crypto`: the validation of the arguments of `pbkdf2`, `scrypt` and `randomBytes`.

/** Receives the result of a pool job. Without one, an op is synchronous and returns the result. */
type JobCallback = ((result: ArrayBuffer) => void) | undefined;

interface Ops {
  pbkdf2(
    callback: JobCallback,
    password: Uint8Array,
    salt: Uint8Array,
    ...parameters: [number, number, string]
  ): ArrayBuffer;
  scrypt(callback: JobCallback, password: Uint8Array, salt: Uint8Array, ...parameters: number[]): ArrayBuffer;
  randomBytes(callback: JobCallback, length: number, seed: number): ArrayBuffer;
}

type ScryptOptions = Record<string, number | undefined>;

export default (host: Host, ops: Ops) => {
  const { Buffer } = host.load("node/buffer");
  const MAX_INT32 = 2 ** 31 - 1;
  const MAX_UINT32 = 2 ** 32 - 1;

  function convertToBytes(parameter: string, value: unknown): Uint8Array {
    if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
    if (typeof value === "string" || value instanceof ArrayBuffer) return Buffer.from(value);
    const expectedTypes = "of type string or an instance of ArrayBuffer, Buffer, TypedArray, or DataView";
    return host.throwInvalidArgumentType(parameter, expectedTypes, value);
  }

  function checkInteger(parameter: string, value: unknown, min: number, max: number) {
    if (typeof value !== "number") host.throwInvalidArgumentType(parameter, "of type number", value);
    if (!Number.isInteger(value)) host.throwOutOfRange(parameter, "an integer", value);
    if (value < min || value > max) host.throwOutOfRange(parameter, `>= ${min} && <= ${max}`, value);
    return value;
  }

  function createJobCallback(callback: unknown): JobCallback {
    if (typeof callback !== "function") host.throwInvalidArgumentType("callback", "of type function", callback);
    return (result) => callback(null, Buffer.from(result));
  }

  function parsePbkdf2Arguments(
    password: unknown,
    salt: unknown,
    iterations: unknown,
    keyLength: unknown,
    digest: unknown,
  ) {
    if (typeof digest !== "string") host.throwInvalidArgumentType("digest", "of type string", digest);
    const passwordBytes = convertToBytes("password", password);
    const saltBytes = convertToBytes("salt", salt);
    const iterationCount = checkInteger("iterations", iterations, 1, MAX_INT32);
    return [passwordBytes, saltBytes, checkInteger("keylen", keyLength, 0, MAX_INT32), iterationCount, digest] as const;
  }

  function pbkdf2(
    password: unknown,
    salt: unknown,
    iterations: unknown,
    keyLength: unknown,
    digest: unknown,
    callback: unknown,
  ) {
    const digestName = typeof digest === "function" ? undefined : digest;
    const parsedArguments = parsePbkdf2Arguments(password, salt, iterations, keyLength, digestName);
    ops.pbkdf2(createJobCallback(callback), ...parsedArguments);
  }

  function pbkdf2Sync(password: unknown, salt: unknown, iterations: unknown, keyLength: unknown, digest: unknown) {
    return Buffer.from(ops.pbkdf2(undefined, ...parsePbkdf2Arguments(password, salt, iterations, keyLength, digest)));
  }

  /** Reads an option that has two names. The value 0 selects `defaultValue`. */
  function getScryptOption(options: ScryptOptions, shortName: string, longName: string, defaultValue: number) {
    if (options[shortName] !== undefined && options[longName] !== undefined) {
      host.abortUnsupported(`options.${shortName} with options.${longName}`);
    }
    const name = options[shortName] === undefined ? longName : shortName;
    return checkInteger(name, options[name] ?? 0, 0, MAX_UINT32) || defaultValue;
  }

  function parseScryptArguments(password: unknown, salt: unknown, keyLength: unknown, options: ScryptOptions) {
    const passwordBytes = convertToBytes("password", password);
    const saltBytes = convertToBytes("salt", salt);
    const length = checkInteger("keylen", keyLength, 0, MAX_INT32);
    const cost = getScryptOption(options, "N", "cost", 16384);
    const blockSize = getScryptOption(options, "r", "blockSize", 8);
    const parallelization = getScryptOption(options, "p", "parallelization", 1);
    const maxMemoryBytes = options.maxmem || 32 * 2 ** 20;
    const isPowerOfTwo = cost > 1 && (cost & (cost - 1)) === 0;
    if (!isPowerOfTwo || 128 * blockSize * (cost + parallelization + 2) > maxMemoryBytes) {
      const detail = isPowerOfTwo ? ": error:030000AC:digital envelope routines::memory limit exceeded" : "";
      throw host.createCodedError("RangeError", "ERR_CRYPTO_INVALID_SCRYPT_PARAMS", `Invalid scrypt params${detail}`);
    }
    return [passwordBytes, saltBytes, length, cost, blockSize, parallelization] as const;
  }

  /** `scrypt(password, salt, keyLength, options?, callback)` */
  function scrypt(password: unknown, salt: unknown, keyLength: unknown, ...rest: unknown[]) {
    const [options, callback] = rest[1] === undefined ? [undefined, rest[0]] : rest;
    const parsedArguments = parseScryptArguments(password, salt, keyLength, (options ?? {}) as ScryptOptions);
    ops.scrypt(createJobCallback(callback), ...parsedArguments);
  }

  function scryptSync(password: unknown, salt: unknown, keyLength: unknown, options?: ScryptOptions) {
    return Buffer.from(ops.scrypt(undefined, ...parseScryptArguments(password, salt, keyLength, options ?? {})));
  }

  /** The bytes derive from one result of `Math.random`, so the search treats them as a random input. */
  function randomBytes(size: number, callback?: unknown) {
    if (typeof size !== "number") host.throwInvalidArgumentType("size", "of type number", size);
    if (!(size >= 0 && size <= MAX_INT32)) host.throwOutOfRange("size", `>= 0 && <= ${MAX_INT32}`, size);
    if (callback === undefined) return Buffer.from(ops.randomBytes(undefined, size, Math.random()));
    const jobCallback = createJobCallback(callback)!;
    // Node starts no job for an empty buffer, and calls back synchronously.
    if (size < 1) jobCallback(new ArrayBuffer(0));
    else ops.randomBytes(jobCallback, size, Math.random());
    return undefined;
  }

  return { pbkdf2, pbkdf2Sync, scrypt, scryptSync, randomBytes };
};
