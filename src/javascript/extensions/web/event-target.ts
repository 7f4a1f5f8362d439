// `EventTarget` and its events, for Node and the browser.

interface Ops {
  /** Records in the trace that a listener is being added to `target`. */
  reportSubscription(target: object, type: string): void;
  /** Records in the trace that an event is about to be dispatched to `target`, which has `listenerCount` listeners. */
  reportEmit(target: object, type: string, listenerCount: number): void;
}

export default (host: Host, ops: Ops) => {
  type Listener = ((event: Event) => unknown) | { handleEvent(event: Event): unknown };
  type Abortable = { aborted: boolean; addEventListener(type: string, listener: () => void): void };
  type Options = boolean | { capture?: boolean; once?: boolean; signal?: Abortable };
  type Entry = { type: string; listener: Listener; capture: boolean; once: boolean };
  type Init = { bubbles?: boolean; cancelable?: boolean; detail?: unknown };

  const entries = new WeakMap<object, Set<Entry>>();
  const getEntries = (target: object) => entries.get(target) ?? entries.set(target, new Set()).get(target)!;
  const handlers = new WeakMap<object, Properties>();
  /** Node's own listeners, which run even after `stopImmediatePropagation`. */
  const unstoppableListeners = new WeakSet<object>();
  const listenerLimits = new WeakMap<object, number>();
  const targetsWithLeakWarning = new WeakSet<object>();

  /** Returns what the functions of Node's `events` module need to know of `target`. */
  function getListenerState(target: object) {
    return {
      listListeners: (type: string) =>
        [...getEntries(target)].filter((entry) => entry.type === type).map((entry) => entry.listener),
      getLimit: () => listenerLimits.get(target),
      setLimit: (limit: number) => void listenerLimits.set(target, limit),
    };
  }

  /** Emits Node's warning, once, if `target` has too many listeners for `type`. */
  function checkListenerLimit(target: object, type: string) {
    const count = getListenerState(target).listListeners(type).length;
    const limit = listenerLimits.get(target) ?? 10;
    if (limit === 0 || count <= limit || targetsWithLeakWarning.has(target)) return;
    targetsWithLeakWarning.add(target);
    const targetName = target.constructor === EventTarget ? "EventTarget" : `[${target.constructor.name}]`;
    const warning = new Error(
      `Possible EventTarget memory leak detected. ${count} ${type} listeners added to ${targetName}. ` +
        `MaxListeners is ${limit}. Use events.setMaxListeners() to increase limit`,
    );
    Object.assign(warning, { name: "MaxListenersExceededWarning", target, type, count });
    host.load("node/process").process.emitWarning(warning);
  }

  /** 1 once an event goes no further than the current target, 2 once it reaches no more listeners at all. */
  const stopLevels = new WeakMap<Event, number>();

  class DOMException extends Error {
    constructor(message = "", name = "Error") {
      super(message);
      const code = { AbortError: 20, TimeoutError: 23, DataCloneError: 25 }[name] ?? 0;
      Object.defineProperties(this, { name: { value: name }, code: { value: code } });
    }
  }

  class Event {
    type: string;
    defaultPrevented = false;
    cancelable: boolean;
    declare bubbles: boolean;
    declare target: object | null;
    declare currentTarget: object | null;
    declare eventPhase: number;

    constructor(type: string, init?: Init) {
      this.type = String(type);
      this.cancelable = Boolean(init?.cancelable);
      for (const [name, value] of Object.entries({
        bubbles: Boolean(init?.bubbles),
        target: null,
        currentTarget: null,
        eventPhase: 0,
      })) {
        Object.defineProperty(this, name, { value, writable: true });
      }
    }
    get timeStamp(): number {
      return host.abortUnsupported("event.timeStamp");
    }
    preventDefault() {
      this.defaultPrevented ||= this.cancelable;
    }
    stopPropagation() {
      stopLevels.set(this, stopLevels.get(this) ?? 1);
    }
    stopImmediatePropagation() {
      stopLevels.set(this, 2);
    }
  }

  class CustomEvent extends Event {
    detail: unknown;
    constructor(type: string, init?: Init) {
      super(type, init);
      this.detail = init?.detail ?? null;
    }
  }

  const isCapture = (options?: Options) => Boolean(typeof options === "object" ? options?.capture : options);
  const findEntry = (target: object, type: string, listener: Listener, options?: Options) =>
    [...getEntries(target)].find(
      (entry) => entry.type === type && entry.listener === listener && entry.capture === isCapture(options),
    );

  class EventTarget {
    addEventListener(type: string, listener: Listener, options?: Options) {
      const { once = false, signal } = typeof options === "object" ? (options ?? {}) : {};
      if (!listener || signal?.aborted || findEntry(this, type, listener, options)) return;
      const entry = { type, listener, capture: isCapture(options), once };
      getEntries(this).add(entry);
      ops.reportSubscription(this, type);
      if (!host.isBrowser) checkListenerLimit(this, type);
      signal?.addEventListener("abort", () => getEntries(this).delete(entry));
    }
    removeEventListener(type: string, listener: Listener, options?: Options) {
      const entry = findEntry(this, type, listener, options);
      if (entry) getEntries(this).delete(entry);
    }
    dispatchEvent(event: Event) {
      if (!(event instanceof Event)) host.throwInvalidArgumentType("event", "an instance of Event", event);
      Array.from(dispatch(this, event));
      return !event.defaultPrevented;
    }
  }

  /** Returns the next target on an event's path. Only the DOM has one. */
  let getParent: (target: object) => object | null = () => null;
  const setParentResolver = (resolver: typeof getParent) => void (getParent = resolver);

  /** Calls each listener on the way down to the target and back up, and pauses after each. */
  function* dispatch(target: object, event: Event) {
    const path = [target];
    for (let node = getParent(target); node; node = getParent(node)) path.push(node);
    const down = path.map((node) => ({ node, capture: true })).reverse();
    const up = (event.bubbles ? path : [target]).map((node) => ({ node, capture: false }));
    event.target = target;
    ops.reportEmit(target, event.type, getListenerState(target).listListeners(event.type).length);
    // Node has no capturing, and calls listeners in the order in which they were added.
    for (const { node, capture } of host.isBrowser ? [...down, ...up] : [{ node: target, capture: undefined }]) {
      if (stopLevels.has(event)) break;
      for (const entry of [...getEntries(node)].filter(
        (entry) => entry.type === event.type && entry.capture !== (capture === undefined ? capture : !capture),
      )) {
        const isStopped = stopLevels.get(event) === 2 && !unstoppableListeners.has(entry.listener);
        if (isStopped || !getEntries(node).has(entry)) continue;
        if (entry.once) getEntries(node).delete(entry);
        Object.assign(event, { currentTarget: node, eventPhase: node === target ? 2 : capture ? 1 : 3 });
        call(entry.listener, node, event);
        yield;
      }
    }
    Object.assign(event, { currentTarget: null, eventPhase: 0 });
    stopLevels.delete(event);
  }

  /** What a listener throws never reaches the code that dispatched the event. */
  function call(listener: Listener, target: object, event: Event) {
    const rethrow = (error: unknown) =>
      host.load("node/process").process.nextTick(() => {
        throw error;
      });
    try {
      const result = typeof listener === "function" ? listener.call(target, event) : listener.handleEvent(event);
      if (!host.isBrowser && result instanceof Promise) result.then(undefined, rethrow);
    } catch (error) {
      (host.isBrowser ? host.load("dom/errors").reportException : rethrow)(error);
    }
  }

  /** Dispatches as a browser does with no script running: microtasks run after each listener. */
  function fireEvent(target: object, event: Event, done?: () => void) {
    const steps = dispatch(target, event);
    const step = () => (steps.next().done ? done?.() : host.load("dom/window").runAfterMicrotasks(step));
    step();
  }

  /** Gives an object a property such as `onmessage`, which holds one listener. */
  function defineEventHandler(
    owner: object,
    type: string,
    onSet?: (target: object) => void,
    adapt = (event: Event): unknown[] => [event],
  ) {
    Object.defineProperty(owner, `on${type}`, {
      configurable: true,
      get() {
        return handlers.get(this)?.[type] ?? null;
      },
      set(handler) {
        const own = handlers.get(this) ?? handlers.set(this, {}).get(this)!;
        if (!(type in own)) {
          EventTarget.prototype.addEventListener.call(this, type, (event) => {
            const result = (own[type] as Callable | null)?.apply(this, adapt(event));
            // `onerror` cancels with true, and every other handler with false.
            if (result === (type === "error")) event.preventDefault();
          });
        }
        own[type] = typeof handler === "function" ? handler : null;
        onSet?.(this);
      },
    });
  }

  return {
    EventTarget,
    Event,
    CustomEvent,
    DOMException,
    fireEvent,
    defineEventHandler,
    setParentResolver,
    getListenerState,
    unstoppableListeners,
  };
};
