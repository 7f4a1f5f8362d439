// `timers/promises`

type Options = { signal?: WebAbortSignal; ref?: boolean };

export default (host: Host) => {
  const timers = host.load("node/timers");
  const createSignalError = (signal: WebAbortSignal) => host.load("web/abort").createAbortError(signal);
  const checkDelay = (delay: unknown) => {
    if (delay !== undefined && typeof delay !== "number")
      host.throwInvalidArgumentType("delay", "of type number", delay);
  };
  const parseOptions = (options: Options) => {
    if (typeof options !== "object" || !options) host.throwInvalidArgumentType("options", "of type object", options);
    const { signal, ref = true } = options;
    if (typeof ref !== "boolean") host.throwInvalidArgumentType("options.ref", "of type boolean", ref);
    if (signal !== undefined) host.load("web/abort").checkSignal(signal);
    return { signal, ref };
  };

  function createTimerPromise(
    start: (fire: () => void) => TimerHandle,
    clear: (handle: TimerHandle) => void,
    value: unknown,
    options: Options,
  ) {
    const { promise, resolve, reject } = host.createDeferred();
    try {
      const { signal, ref } = parseOptions(options);
      const scheduled = start(() => resolve(value));
      if (!ref) scheduled.unref();
      if (!signal) return promise;
      const cancel = () => {
        clear(scheduled);
        reject(createSignalError(signal));
      };
      host.load("web/abort").addInternalListener(signal, cancel);
      // Node's clean-up goes through one promise before a `finally` and one after, and each takes turns.
      const forward = (from: Promise<unknown>) => new Promise((resolve, reject) => from.then(resolve, reject));
      return forward(forward(promise).finally(() => signal.removeEventListener("abort", cancel)));
    } catch (error) {
      return Promise.reject(error);
    }
  }

  const setTimeout = (delay?: number, value?: unknown, options: Options = {}) =>
    createTimerPromise(
      (fire) => (checkDelay(delay), timers.setTimeout(fire, delay)),
      timers.clearTimeout,
      value,
      options,
    );

  const setImmediate = (value?: unknown, options: Options = {}) =>
    createTimerPromise(timers.setImmediate, timers.clearImmediate, value, options);

  async function* setInterval(delay?: number, value?: unknown, options: Options = {}) {
    checkDelay(delay);
    const { signal, ref } = parseOptions(options);
    let dueCount = 0;
    let wake: Callable | undefined;
    const wakeWith = (outcome: () => unknown) => {
      wake?.(outcome());
      wake = undefined;
    };
    const interval = timers.setInterval(() => (dueCount++, wakeWith(() => undefined)), delay);
    const cancel = () => (timers.clearTimeout(interval), wakeWith(() => Promise.reject(createSignalError(signal!))));
    if (!ref) interval.unref();
    if (signal) host.load("web/abort").addInternalListener(signal, cancel);
    try {
      while (!signal?.aborted) {
        if (!dueCount) await new Promise((resolve) => (wake = resolve));
        for (; dueCount; dueCount--) yield value;
      }
      throw createSignalError(signal);
    } finally {
      timers.clearTimeout(interval);
      signal?.removeEventListener("abort", cancel);
    }
  }

  const scheduler = {
    wait: (delay: number, options?: Options) => setTimeout(delay, undefined, options),
    yield: () => setImmediate(),
  };
  return { setTimeout, setImmediate, setInterval, scheduler };
};
