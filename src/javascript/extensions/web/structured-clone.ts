// `structuredClone`, which messages also go through.

export default (host: Host) => {
  function cloneValue(value: unknown, clones: Map<unknown, unknown>): unknown {
    if (typeof value === "function" || typeof value === "symbol" || host.isPromise(value)) {
      const { DOMException } = host.load("web/event-target");
      throw new DOMException(
        `${host.isPromise(value) ? "#<Promise>" : String(value)} could not be cloned.`,
        "DataCloneError",
      );
    }
    if (typeof value !== "object" || value === null) return value;
    if (clones.has(value)) return clones.get(value);
    const remember = <T>(clone: T) => (clones.set(value, clone), clone);
    if (value instanceof Date) return remember(new Date(value.getTime()));
    if (value instanceof RegExp) return remember(new RegExp(value));
    if (value instanceof ArrayBuffer || ArrayBuffer.isView(value)) return remember((value as Uint8Array).slice(0));
    if (value instanceof Error) {
      const kind =
        [TypeError, RangeError, SyntaxError, ReferenceError, EvalError, URIError].find(
          ({ name }) => name === value.name,
        ) ?? Error;
      const clone = remember(new kind(value.message));
      const cause = Object.getOwnPropertyDescriptor(value, "cause");
      if (cause && "value" in cause) {
        Object.defineProperty(clone, "cause", {
          value: cloneValue(cause.value, clones),
          writable: true,
          configurable: true,
        });
      }
      return clone;
    }
    if (value instanceof Map || value instanceof Set) {
      const clone = remember(value instanceof Map ? new Map() : new Set());
      for (const [key, item] of value.entries()) {
        if (clone instanceof Map) clone.set(cloneValue(key, clones), cloneValue(item, clones));
        else clone.add(cloneValue(item, clones));
      }
      return clone;
    }
    const clone = remember(Array.isArray(value) ? new Array(value.length) : {}) as Properties;
    for (const [key, item] of Object.entries(value)) clone[key] = cloneValue(item, clones);
    return clone;
  }

  return { structuredClone: (value: unknown) => cloneValue(value, new Map()) };
};
