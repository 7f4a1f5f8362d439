// `events.once` and `events.on`.

interface Emitter {
  on(event: PropertyKey, listener: Callable): void;
  removeListener(event: PropertyKey, listener: Callable): void;
}
type Options = { signal?: WebAbortSignal; close?: string[] };
type Result = IteratorResult<unknown[], undefined>;

export default (host: Host) => {
  const createSignalError = (signal: WebAbortSignal) => host.load("web/abort").createAbortError(signal);

  /** Listens for an event, an error and an abort, and gives the function that stops all of it. */
  function listen(
    source: Emitter | WebEventTarget,
    event: string,
    options: Options,
    onEvent: Callable,
    onError: Callable,
  ) {
    const removals: (() => void)[] = [];
    const add = (to: Emitter | WebEventTarget, name: string, listener: Callable) => {
      if ("on" in to) to.on(name, listener);
      else to.addEventListener(name, listener);
      removals.push(() => ("on" in to ? to.removeListener(name, listener) : to.removeEventListener(name, listener)));
    };
    const { signal } = options;
    if (signal !== undefined) host.load("web/abort").checkSignal(signal);
    add(source, event, onEvent);
    if (event !== "error" && "on" in source) add(source, "error", onError);
    if (signal) {
      const onAbort = () => onError(createSignalError(signal));
      host.load("web/abort").addInternalListener(signal, onAbort);
      removals.push(() => signal.removeEventListener("abort", onAbort));
    }
    return { add, stop: () => removals.splice(0).forEach((remove) => remove()) };
  }

  // It is async and returns a promise, as Node's does, which costs the same two extra turns.
  async function once(source: Emitter | WebEventTarget, event: string, options: Options = {}) {
    const { promise, resolve, reject } = host.createDeferred();
    const finish = (settle: Callable, value: unknown) => {
      stop();
      settle(value);
    };
    const { stop } = listen(
      source,
      event,
      options,
      (...args) => finish(resolve, args),
      (error) => finish(reject, error),
    );
    return promise;
  }

  function on(source: Emitter | WebEventTarget, event: string, options: Options = {}) {
    if ("highWaterMark" in options || "highWatermark" in options) host.abortUnsupported("highWaterMark");
    const bufferedEvents: unknown[][] = [];
    const pendingReads: PromiseWithResolvers<Result>[] = [];
    const failures: unknown[] = [];
    const done: Result = { value: undefined, done: true };
    let isClosed = false;
    const close = () => {
      stop();
      isClosed = true;
      for (const reader of pendingReads.splice(0)) reader.resolve(done);
      return Promise.resolve(done);
    };
    const onEvent = (...value: unknown[]) =>
      pendingReads.length ? pendingReads.shift()?.resolve({ value, done: false }) : bufferedEvents.push(value);
    const onError = (error: unknown) => {
      if (pendingReads.length) pendingReads.shift()?.reject(error);
      else failures.push(error);
      close();
    };
    const { add, stop } = listen(source, event, options, onEvent, onError);
    for (const name of options.close ?? []) add(source, name, close);
    return {
      next() {
        if (bufferedEvents.length) return Promise.resolve({ value: bufferedEvents.shift(), done: false });
        if (failures.length) return Promise.reject(failures.shift());
        if (isClosed) return close();
        return pendingReads[pendingReads.push(host.createDeferred()) - 1].promise;
      },
      return: close,
      throw: onError,
      [Symbol.asyncIterator]() {
        return this;
      },
    };
  }

  function addAbortListener(signal: WebAbortSignal, listener: () => void) {
    if (!("aborted" in Object(signal))) host.throwInvalidArgumentType("signal", "an instance of AbortSignal", signal);
    if (typeof listener !== "function") host.throwInvalidArgumentType("listener", "of type function", listener);
    if (signal.aborted) host.load("web/microtask").queueMicrotask(() => listener());
    else host.load("web/abort").addInternalListener(signal, listener);
    const { dispose } = Symbol as unknown as { dispose: symbol };
    return { __proto__: null, [dispose]: () => signal.removeEventListener("abort", listener) };
  }

  return { once, on, addAbortListener };
};
