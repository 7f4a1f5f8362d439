// `async_hooks`. The engine passes an async context from the code that schedules a callback to that callback.

/** The store of each `AsyncLocalStorage`. A context is never changed, only replaced. */
type Context = ReadonlyMap<object, unknown> | undefined;

interface Ops {
  executionAsyncId(): number;
  triggerAsyncId(): number;
  setHookEnabled(callbacks: Properties, isEnabled: boolean): void;
  getContext(): Context;
  /** Returns the previous context. */
  setContext(context: Context): Context;
  /** Calls the `init` hooks, and returns the new async id. */
  createResource(type: string, triggerId: number, resource: object): number;
  callInScope(id: number, triggerId: number, callback: Callable, thisArgument: unknown, ...args: unknown[]): unknown;
  destroyResource(id: number, triggerId: number): void;
}

export default (host: Host, ops: Ops) => {
  function checkFunction(parameter: string, value: unknown) {
    if (typeof value !== "function") host.throwInvalidArgumentType(parameter, "of type function", value);
  }

  function runInContext<Result>(context: Context, callback: () => Result): Result {
    const outerContext = ops.setContext(context);
    try {
      return callback();
    } finally {
      ops.setContext(outerContext);
    }
  }

  class AsyncHook {
    #callbacks: Properties = {};

    constructor(callbacks: Properties) {
      for (const name of ["init", "before", "after", "destroy"]) {
        if (typeof callbacks[name] === "function") this.#callbacks[name] = callbacks[name];
      }
    }
    enable() {
      ops.setHookEnabled(this.#callbacks, true);
      return this;
    }
    disable() {
      ops.setHookEnabled(this.#callbacks, false);
      return this;
    }
  }

  class AsyncResource {
    #context = ops.getContext();
    #triggerId: number;
    #id = 0;

    constructor(type: string, options: number | { triggerAsyncId?: number } = {}) {
      if (typeof type !== "string") host.throwInvalidArgumentType("type", "of type string", type);
      this.#triggerId = (typeof options === "number" ? options : options.triggerAsyncId) ?? ops.executionAsyncId();
      this.#id = ops.createResource(type, this.#triggerId, this);
    }
    asyncId() {
      return this.#id;
    }
    triggerAsyncId() {
      return this.#triggerId;
    }
    runInAsyncScope(callback: Callable, thisArgument?: unknown, ...args: unknown[]) {
      checkFunction("fn", callback);
      return runInContext(this.#context, () =>
        ops.callInScope(this.#id, this.#triggerId, callback, thisArgument, ...args),
      );
    }
    emitDestroy() {
      ops.destroyResource(this.#id, this.#triggerId);
      return this;
    }
    bind(callback: Callable, thisArgument?: unknown) {
      checkFunction("fn", callback);
      const runInScope = this.runInAsyncScope.bind(this);
      function bound(this: unknown, ...args: unknown[]) {
        return runInScope(callback, thisArgument === undefined ? this : thisArgument, ...args);
      }
      return Object.defineProperty(bound, "length", { value: callback.length });
    }
    static bind(callback: Callable, type?: string, thisArgument?: unknown) {
      checkFunction("fn", callback);
      return new AsyncResource(type || callback.name || "bound-anonymous-fn").bind(callback, thisArgument);
    }
  }

  class AsyncLocalStorage {
    #defaultValue: unknown;
    #name: string;

    constructor(options: { defaultValue?: unknown; name?: unknown } = {}) {
      this.#defaultValue = options.defaultValue;
      this.#name = String(options.name ?? "");
    }
    get name() {
      return this.#name;
    }
    getStore() {
      const context = ops.getContext();
      return context?.has(this) ? context.get(this) : this.#defaultValue;
    }
    enterWith(store: unknown) {
      ops.setContext(new Map(ops.getContext()).set(this, store));
    }
    run(store: unknown, callback: Callable, ...args: unknown[]) {
      const outerStore = this.getStore();
      this.enterWith(store);
      try {
        return Reflect.apply(callback, null, args);
      } finally {
        // Only this storage is restored, so an `enterWith` on another one outlasts the call.
        this.enterWith(outerStore);
      }
    }
    exit(callback: Callable, ...args: unknown[]) {
      return this.run(undefined, callback, ...args);
    }
    disable() {
      const context = new Map(ops.getContext());
      context.delete(this);
      ops.setContext(context);
    }
    static bind(callback: Callable) {
      return AsyncResource.bind(callback);
    }
    static snapshot() {
      return AsyncLocalStorage.bind((callback, ...args) => (callback as Callable)(...args));
    }
  }

  return {
    AsyncLocalStorage,
    createHook: (callbacks: Properties) => new AsyncHook(callbacks),
    executionAsyncId: ops.executionAsyncId,
    triggerAsyncId: ops.triggerAsyncId,
    AsyncResource,
  };
};
