// `process.emitWarning`, and the listener of the `warning` event that Node itself adds.

interface Ops {
  writeStderr(text: string): void;
}

type Warning = Error & { code?: string; detail?: string };
type WarningOptions = { type?: string; code?: string; detail?: unknown };

export default (host: Host, ops: Ops) => {
  const { process } = host.load("node/process");
  let hasPrintedTraceHint = false;
  let hasWarnedOfBufferConstructor = false;

  function checkOptionalString(parameter: string, value: unknown) {
    if (value !== undefined && typeof value !== "string")
      host.throwInvalidArgumentType(parameter, "of type string", value);
  }

  /** Accepts both `(type, code)` and `(options)`. A function in either position only trims Node's stack trace. */
  function parseOptions(typeOrOptions: unknown, code: unknown): WarningOptions {
    if (typeof typeOrOptions === "function") return {};
    if (typeof typeOrOptions === "object" && typeOrOptions !== null && !Array.isArray(typeOrOptions)) {
      const options: WarningOptions = typeOrOptions;
      return { type: options.type || undefined, code: options.code, detail: options.detail };
    }
    return { type: typeOrOptions as string, code: typeof code === "function" ? undefined : (code as string) };
  }

  function emitWarning(messageOrError: unknown, typeOrOptions?: unknown, code?: unknown) {
    const options = parseOptions(typeOrOptions, code);
    checkOptionalString("type", options.type);
    checkOptionalString("code", options.code);

    let warning: Warning;
    if (typeof messageOrError === "string") {
      warning = new Error(messageOrError);
      warning.name = options.type || "Warning";
      if (options.code !== undefined) warning.code = options.code;
      if (typeof options.detail === "string") warning.detail = options.detail;
    } else if (messageOrError instanceof Error) {
      warning = messageOrError;
    } else {
      host.throwInvalidArgumentType("warning", "of type string or an instance of Error", messageOrError);
    }

    if (warning.name === "DeprecationWarning") {
      if (process.noDeprecation) return;
      if (process.throwDeprecation) {
        process.nextTick(() => {
          throw warning;
        });
        return;
      }
    }
    process.nextTick(() => process.emit("warning", warning));
  }

  /** Prints `warning` as Node does, but with the text `pid` for the process id. */
  function printWarning(warning: Warning) {
    if (!(warning instanceof Error)) return;
    let text = `(node:pid) ${warning.code ? `[${warning.code}] ` : ""}${String(warning)}\n`;
    if (typeof warning.detail === "string") text += `${warning.detail}\n`;
    if (!hasPrintedTraceHint) {
      hasPrintedTraceHint = true;
      const flag = warning.name === "DeprecationWarning" ? "--trace-deprecation" : "--trace-warnings";
      text += `(Use \`node ${flag} ...\` to show where the warning was created)\n`;
    }
    ops.writeStderr(text);
  }

  function warnOfBufferConstructor() {
    if (hasWarnedOfBufferConstructor) return;
    hasWarnedOfBufferConstructor = true;
    const message =
      "Buffer() is deprecated due to security and usability issues. Please use the Buffer.alloc(), " +
      "Buffer.allocUnsafe(), or Buffer.from() methods instead.";
    emitWarning(message, "DeprecationWarning", "DEP0005");
  }

  return { emitWarning, printWarning, warnOfBufferConstructor };
};
