// The parts of `util` that deal in functions.

export default (host: Host) => {
  const custom = Symbol.for("nodejs.util.promisify.custom");
  const checkFunction = (name: string, value: unknown) => {
    if (typeof value !== "function") host.throwInvalidArgumentType(name, "of type function", value);
  };

  function promisify(original: Callable & Properties) {
    checkFunction("original", original);
    if (original[custom]) return original[custom];
    function promised(this: unknown, ...args: unknown[]) {
      return new Promise((resolve, reject) => {
        original.call(this, ...args, (error: unknown, value: unknown) => (error ? reject(error) : resolve(value)));
      });
    }
    return Object.defineProperties(promised, { name: { value: original.name }, [custom]: { value: promised } });
  }
  promisify.custom = custom;

  function callbackify(original: (...args: unknown[]) => Promise<unknown>) {
    checkFunction("original", original);
    const { nextTick } = host.load("node/process").process;
    const createFalsyError = (reason: unknown) =>
      Object.assign(new Error("Promise was rejected with falsy value"), { code: "ERR_FALSY_VALUE_REJECTION", reason });
    return function (this: unknown, ...args: unknown[]) {
      const last = args.pop();
      checkFunction("last argument", last);
      const callback = (last as Callable).bind(this);
      original.apply(this, args).then(
        (value) => nextTick(callback, null, value),
        (reason) => nextTick(callback, reason || createFalsyError(reason)),
      );
    };
  }

  function inherits(child: Callable, parent: Callable) {
    Object.defineProperty(child, "super_", { value: parent, writable: true, configurable: true });
    Object.setPrototypeOf(child.prototype, parent.prototype);
  }

  const types = {
    isPromise: host.isPromise,
    isAsyncFunction: (value: unknown) =>
      /^\[object Async(Generator)?Function/.test(Object.prototype.toString.call(value)),
  };
  return { promisify, callbackify, inherits, types };
};
