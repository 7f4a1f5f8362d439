// `AbortController` and `AbortSignal`.

export default (host: Host) => {
  const { EventTarget, Event, DOMException, defineEventHandler, getListenerState, unstoppableListeners } =
    host.load("web/event-target");
  const reasons = new WeakMap<AbortSignal, unknown>();
  const dependentSignals = new WeakMap<AbortSignal, AbortSignal[]>();

  function abort(signal: AbortSignal, reason: unknown = new DOMException(defaultMessage, "AbortError")) {
    const affected = new Set([signal]);
    for (const candidate of affected) dependentSignals.get(candidate)?.forEach((dependent) => affected.add(dependent));
    const newlyAborted = [...affected].filter((candidate) => !signal.aborted && !candidate.aborted);
    for (const candidate of newlyAborted) reasons.set(candidate, reason);
    for (const candidate of newlyAborted) candidate.dispatchEvent(new Event("abort"));
    return signal;
  }
  const defaultMessage = host.isBrowser ? "signal is aborted without reason" : "This operation was aborted";

  class AbortSignal extends EventTarget {
    constructor() {
      super();
      getListenerState(this).setLimit(host.abortSignalListenerLimit);
    }
    get aborted(): boolean {
      return reasons.has(this);
    }
    get reason(): unknown {
      return reasons.get(this);
    }
    throwIfAborted() {
      if (this.aborted) throw this.reason;
    }
    [Symbol.for("nodejs.util.inspect.custom")]() {
      return `AbortSignal { aborted: ${this.aborted} }`;
    }
    static abort(reason?: unknown) {
      return abort(new AbortSignal(), reason);
    }
    static timeout(delay: number) {
      const signal = new AbortSignal();
      const message = host.isBrowser ? "signal timed out" : "The operation was aborted due to timeout";
      const abortSignal = () => abort(signal, new DOMException(message, "TimeoutError"));
      if (host.isBrowser) host.load("dom/timers").setTimeout(abortSignal, delay);
      else host.load("node/timers").setTimeout(abortSignal, delay).unref();
      return signal;
    }
    static any(sources: Iterable<AbortSignal>) {
      const signal = new AbortSignal();
      for (const source of sources) {
        if (source.aborted) return abort(signal, source.reason);
        dependentSignals.set(source, [...(dependentSignals.get(source) ?? []), signal]);
      }
      return signal;
    }
  }
  defineEventHandler(AbortSignal.prototype, "abort");

  class AbortController {
    signal = new AbortSignal();
    abort(reason?: unknown) {
      abort(this.signal, reason);
    }
  }

  /** What Node's own functions reject with. */
  class AbortError extends Error {
    code = "ABORT_ERR";
    name = "AbortError";
  }
  const createAbortError = (signal: AbortSignal) =>
    new AbortError("The operation was aborted", { cause: signal.reason });

  /** Throws unless work may start under `options.signal`. Passing the controller in its place is a common mistake. */
  function checkSignal(signal: AbortSignal) {
    if (!("aborted" in Object(signal)))
      host.throwInvalidArgumentType("options.signal", "an instance of AbortSignal", signal);
    if (signal.aborted) throw createAbortError(signal);
  }

  /** Adds `listener` as Node's own functions do, so that an earlier listener cannot stop it from running. */
  function addInternalListener(signal: AbortSignal, listener: () => void) {
    unstoppableListeners.add(listener);
    signal.addEventListener("abort", listener, { once: true });
  }

  return { AbortController, AbortSignal, createAbortError, checkSignal, addInternalListener };
};
