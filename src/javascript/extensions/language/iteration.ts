// Adapts the iterables of `for await` and of `yield*` in an async generator, so that each implicit `await` has a
// position and an async context, and a synchronous iterator is stepped as V8 steps it.

type Site = number;
/** The frame object of the iterating function, or 0. */
type Frame = object | 0;
type StepName = "next" | "throw" | "return";
type AnyIterator = Partial<Record<StepName, Callable | null>>;
type AnyIterable = Partial<Record<typeof Symbol.iterator | typeof Symbol.asyncIterator, () => AnyIterator>>;

interface Ops {
  /** Returns the promise for `value`, which the caller must await before it runs anything else. */
  prepareAwait(site: Site, frame: Frame, value: unknown): Promise<unknown>;
  getFulfillment(promise: unknown): { value: unknown } | undefined;
  /** Returns the number of callbacks that have started, microtasks included. */
  getCallbackCount(): number;
  closesOnRejection(): boolean;
  throwNotIterable(site: Site): never;
  checkEarlyReturn(site: Site): void;
}

export default (_host: Host, ops: Ops) => {
  const { apply } = Reflect;
  const isObject = (value: unknown) => Object(value) === value;
  const describeInvalidResult = (result: unknown) => `Iterator result ${String(result)} is not an object`;

  /** The specification's `CreateAsyncFromSyncIterator`. */
  function convertToAsyncIterator(iterator: AnyIterator, site: Site): AnyIterator {
    const { next } = iterator;

    function closeIgnoringErrors() {
      try {
        iterator.return?.();
      } catch {
        // The rejection that caused the close takes precedence.
      }
    }

    async function step(name: StepName, args: unknown[]) {
      const method = name === "next" ? next : iterator[name];
      if (method == null && name === "return") return { value: args[0], done: true };
      if (method == null && name === "throw") {
        if (!ops.closesOnRejection()) throw args[0];
        iterator.return?.();
        throw new TypeError("The iterator does not provide a 'throw' method");
      }
      const result = apply(method!, iterator, args) as IteratorResult<unknown>;
      if (!isObject(result)) throw new TypeError(describeInvalidResult(result));
      const done = Boolean(result.done);
      const { value } = result;
      try {
        return { value: await ops.prepareAwait(site, 0, value), done };
      } catch (error) {
        if (!done && name !== "return" && ops.closesOnRejection()) closeIgnoringErrors();
        throw error;
      }
    }

    return {
      next: (...args) => step("next", args),
      throw: (...args) => step("throw", args),
      return: (...args) => step("return", args),
    };
  }

  function getAsyncIterator(iterable: AnyIterable | undefined, site: Site, iterableSite: Site): AnyIterator {
    const asyncMethod = iterable?.[Symbol.asyncIterator];
    const method = asyncMethod ?? iterable?.[Symbol.iterator];
    if (typeof method !== "function") ops.throwNotIterable(iterableSite);
    const iterator = apply(method, iterable, []) as AnyIterator;
    return asyncMethod == null ? convertToAsyncIterator(iterator, site) : iterator;
  }

  /** Returns `method` of `iterator`, if it exists, as a function that passes its result through `prepareAwait`. */
  function wrapStep(iterator: AnyIterator, method: AnyIterator["next"], site: Site, frame: Frame) {
    if (method == null) return undefined;
    return (...args: unknown[]) => ops.prepareAwait(site, frame, apply(method, iterator, args));
  }

  function adaptForAwait(site: Site, frame: Frame, iterable: AnyIterable, iterableSite: Site) {
    const iterator = getAsyncIterator(iterable, site, iterableSite);
    const next = wrapStep(iterator, iterator.next, site, frame);
    let lastStep: Promise<unknown> | undefined;
    let closing: { result: Promise<unknown>; callbackCount: number } | undefined;
    const adapter = {
      next() {
        lastStep = undefined;
        return (lastStep = next!());
      },
      get return() {
        // QuickJS also closes an iterator whose `next` has failed, which the specification forbids.
        const close = isObject(ops.getFulfillment(lastStep)?.value) && wrapStep(iterator, iterator.return, site, frame);
        if (!close) return undefined;
        return () => (closing = { result: close(), callbackCount: ops.getCallbackCount() }).result;
      },
    };
    return {
      [Symbol.asyncIterator]: () => adapter,
      /**
       * Called with the error that ends the loop. Returns the result of `return` if that has not been awaited, which
       * QuickJS omits when the loop's body throws.
       */
      handleError(error: Error) {
        const step = ops.getFulfillment(lastStep);
        if (step && !isObject(step.value)) error.message = describeInvalidResult(step.value);
        return closing?.callbackCount === ops.getCallbackCount() ? closing.result : undefined;
      },
    };
  }

  function adaptDelegation(site: Site, frame: Frame, iterable: AnyIterable) {
    const iterator = getAsyncIterator(iterable, site, site);
    const adapter = {
      next: wrapStep(iterator, iterator.next, site, frame),
      get throw() {
        return wrapStep(iterator, iterator.throw, site, frame);
      },
      get return() {
        ops.checkEarlyReturn(site);
        return wrapStep(iterator, iterator.return, site, frame);
      },
    };
    return { [Symbol.asyncIterator]: () => adapter };
  }

  return { getAsyncIterator, adaptForAwait, adaptDelegation };
};
