// `events`. An emitter stores its listeners in the same fields as Node's, because programs print it and subclass it
// with `EventEmitter.call(this)`.

/** A listener. The wrapper that `once` creates has the original as `listener`. */
type Listener = Callable & { listener?: Callable };
type ListenerList = Listener[] & { warned?: boolean };

interface Emitter extends Properties {
  _events?: Record<PropertyKey, Listener | ListenerList | undefined>;
  _eventsCount: number;
  _maxListeners?: number;
  emit(eventName: PropertyKey, ...args: unknown[]): boolean;
  on(eventName: PropertyKey, listener: Callable): Emitter;
  prependListener(eventName: PropertyKey, listener: Callable): Emitter;
  removeListener(eventName: PropertyKey, listener: Callable): Emitter;
  removeAllListeners(eventName?: PropertyKey): Emitter;
}

interface Ops {
  /** Records in the trace that `listener` is being added to `emitter`. */
  reportNewListener(emitter: object, eventName: PropertyKey, listener: Callable): void;
  /** Records in the trace that `emitter` is about to call `listenerCount` listeners. */
  reportEmit(emitter: object, eventName: PropertyKey, listenerCount: number): void;
  /** Records in the trace that `listener` of `emitter` is about to run. */
  reportListenerCall(emitter: object, listener: Callable): void;
}

export default (host: Host, ops: Ops) => {
  const shapeModeKey = Symbol("shapeMode");
  const captureKey = Symbol("kCapture");
  const errorMonitor = Symbol("events.errorMonitor");
  const captureRejectionSymbol = Symbol.for("nodejs.rejection");
  let defaultMaxListeners = 10;

  const getProcess = () => host.load("node/process").process;
  const unwrapListener = (listener: Listener) => listener.listener ?? listener;

  function checkListener(listener: unknown) {
    if (typeof listener !== "function") host.throwInvalidArgumentType("listener", "of type function", listener);
  }

  function checkListenerLimit(parameter: string, limit: number) {
    if (typeof limit !== "number") host.throwInvalidArgumentType(parameter, "of type number", limit);
    if (!(limit >= 0)) host.throwOutOfRange(parameter, ">= 0", limit);
  }

  function checkBoolean(parameter: string, value: unknown) {
    if (typeof value !== "boolean") host.throwInvalidArgumentType(parameter, "of type boolean", value);
  }

  function EventEmitter(this: Emitter, options?: { captureRejections?: boolean }) {
    initializeEmitter.call(this, options);
  }

  function initializeEmitter(this: Emitter, options?: { captureRejections?: boolean }) {
    // A subclass whose prototype is an emitter must not share that emitter's listeners.
    if (this._events === undefined || this._events === Object.getPrototypeOf(this)._events) clearListeners(this);
    this._maxListeners = this._maxListeners || undefined;
    this[shapeModeKey] = false;
    if (options?.captureRejections) checkBoolean("options.captureRejections", options.captureRejections);
    this[captureKey] = options?.captureRejections || EventEmitter.prototype[captureKey];
  }

  function clearListeners(emitter: Emitter) {
    emitter._events = Object.create(null);
    emitter._eventsCount = 0;
  }

  /** Returns a copy of the listeners, so that a listener can add or remove others during an `emit`. */
  function copyListeners(emitter: Emitter, eventName: PropertyKey): Listener[] {
    const entry = emitter._events?.[eventName];
    if (entry === undefined) return [];
    return typeof entry === "function" ? [entry] : entry.slice();
  }

  function getListenerLimit(emitter: Emitter) {
    return emitter._maxListeners ?? defaultMaxListeners;
  }

  function addListener(emitter: Emitter, eventName: PropertyKey, listener: Listener, position: "first" | "last") {
    checkListener(listener);
    if (emitter._events === undefined) clearListeners(emitter);
    else if (emitter._events.newListener) emitter.emit("newListener", eventName, unwrapListener(listener));
    ops.reportNewListener(emitter, eventName, listener);

    const entries = emitter._events!;
    const entry = entries[eventName];
    if (entry === undefined) {
      entries[eventName] = listener;
      emitter._eventsCount++;
      return emitter;
    }
    const listeners: ListenerList = typeof entry === "function" ? [entry] : entry;
    entries[eventName] = listeners;
    if (position === "first") listeners.unshift(listener);
    else listeners.push(listener);

    const limit = getListenerLimit(emitter);
    if (limit > 0 && listeners.length > limit && !listeners.warned) {
      listeners.warned = true;
      warnOfListenerLeak(emitter, eventName, listeners.length);
    }
    return emitter;
  }

  function warnOfListenerLeak(emitter: Emitter, eventName: PropertyKey, count: number) {
    const warning = new Error(
      `Possible EventEmitter memory leak detected. ${count} ${String(eventName)} listeners added to ` +
        `[${emitter.constructor.name}]. MaxListeners is ${getListenerLimit(emitter)}. ` +
        "Use emitter.setMaxListeners() to increase limit",
    );
    Object.assign(warning, { name: "MaxListenersExceededWarning", emitter, type: eventName, count });
    getProcess().emitWarning(warning);
  }

  function createOnceWrapper(emitter: Emitter, eventName: PropertyKey, listener: Callable): Listener {
    checkListener(listener);
    let hasFired = false;
    const wrapper = (...args: unknown[]) => {
      if (hasFired) return undefined;
      emitter.removeListener(eventName, wrapper);
      hasFired = true;
      return Reflect.apply(listener, emitter, args);
    };
    Object.defineProperty(wrapper, "name", { value: "bound onceWrapper" });
    return Object.assign(wrapper, { listener });
  }

  /** Implements `captureRejections`: a rejection of a listener's `result` becomes an `error` event, a tick later. */
  function captureRejection(emitter: Emitter, result: unknown, eventName: PropertyKey, args: unknown[]) {
    const reportRejection = (error: unknown) => {
      const handler = emitter[captureRejectionSymbol];
      if (typeof handler === "function") return handler.call(emitter, error, eventName, ...args);
      // Capturing is off meanwhile, because an `error` listener that rejects would otherwise loop infinitely.
      const wasCapturing = emitter[captureKey];
      emitter[captureKey] = false;
      try {
        emitter.emit("error", error);
      } finally {
        emitter[captureKey] = wasCapturing;
      }
    };
    try {
      const { then } = result as Properties;
      if (typeof then !== "function") return;
      then.call(result, undefined, (error: unknown) => getProcess().nextTick(reportRejection, error));
    } catch (error) {
      emitter.emit("error", error);
    }
  }

  function throwUnhandledError(value: unknown): never {
    if (value instanceof Error) throw value;
    const error = host.createCodedError("Error", "ERR_UNHANDLED_ERROR", `Unhandled error. (${host.inspect(value)})`);
    throw Object.assign(error, { context: value });
  }

  const methods = {
    setMaxListeners(this: Emitter, limit: number) {
      checkListenerLimit("setMaxListeners", limit);
      this._maxListeners = limit;
      return this;
    },
    getMaxListeners(this: Emitter) {
      return getListenerLimit(this);
    },
    emit(this: Emitter, eventName: PropertyKey, ...args: unknown[]) {
      if (eventName === "error") {
        if (this._events?.[errorMonitor]) this.emit(errorMonitor, ...args);
        if (!this._events?.error) {
          ops.reportEmit(this, eventName, 0);
          throwUnhandledError(args[0]);
        }
      }
      const listeners = copyListeners(this, eventName);
      ops.reportEmit(this, eventName, listeners.length);
      for (const listener of listeners) {
        ops.reportListenerCall(this, listener);
        const result = Reflect.apply(listener, this, args);
        if (this[captureKey] && result !== undefined && result !== null)
          captureRejection(this, result, eventName, args);
      }
      return listeners.length > 0;
    },
    addListener(this: Emitter, eventName: PropertyKey, listener: Listener) {
      return addListener(this, eventName, listener, "last");
    },
    prependListener(this: Emitter, eventName: PropertyKey, listener: Listener) {
      return addListener(this, eventName, listener, "first");
    },
    once(this: Emitter, eventName: PropertyKey, listener: Listener) {
      this.on(eventName, createOnceWrapper(this, eventName, listener));
      return this;
    },
    prependOnceListener(this: Emitter, eventName: PropertyKey, listener: Listener) {
      this.prependListener(eventName, createOnceWrapper(this, eventName, listener));
      return this;
    },
    removeListener(this: Emitter, eventName: PropertyKey, listener: Callable) {
      checkListener(listener);
      const entries = this._events;
      const entry = entries?.[eventName];
      if (entries === undefined || entry === undefined) return this;
      const listeners = typeof entry === "function" ? [entry] : entry;
      let index = listeners.length - 1;
      while (index >= 0 && listeners[index] !== listener && listeners[index].listener !== listener) index--;
      if (index < 0) return this;

      const [removedListener] = listeners.splice(index, 1);
      if (listeners.length === 1) {
        entries[eventName] = listeners[0];
      } else if (listeners.length === 0) {
        delete entries[eventName];
        this._eventsCount--;
      }
      if (entries.removeListener) this.emit("removeListener", eventName, unwrapListener(removedListener));
      return this;
    },
    removeAllListeners(this: Emitter, ...eventNames: PropertyKey[]) {
      const entries = this._events;
      if (entries === undefined) return this;
      if (eventNames.length === 0) {
        if (entries.removeListener) {
          // The `removeListener` listeners go last, so that they observe every other removal.
          for (const name of Reflect.ownKeys(entries)) if (name !== "removeListener") this.removeAllListeners(name);
          this.removeAllListeners("removeListener");
        }
        clearListeners(this);
      } else if (entries.removeListener) {
        for (const listener of copyListeners(this, eventNames[0]).reverse())
          this.removeListener(eventNames[0], listener);
      } else if (entries[eventNames[0]] !== undefined) {
        delete entries[eventNames[0]];
        this._eventsCount--;
      }
      return this;
    },
    listeners(this: Emitter, eventName: PropertyKey) {
      return copyListeners(this, eventName).map(unwrapListener);
    },
    rawListeners(this: Emitter, eventName: PropertyKey) {
      return copyListeners(this, eventName);
    },
    listenerCount(this: Emitter, eventName: PropertyKey, listener?: Callable) {
      const listeners = copyListeners(this, eventName);
      if (!listener) return listeners.length;
      return listeners.filter((candidate) => candidate === listener || candidate.listener === listener).length;
    },
    eventNames(this: Emitter) {
      return Reflect.ownKeys(this._events ?? {});
    },
  };
  const allMethods = { ...methods, on: methods.addListener, off: methods.removeListener };
  const defaultFields = { _events: undefined, _eventsCount: 0, _maxListeners: undefined };
  Object.assign(EventEmitter.prototype, defaultFields, allMethods);
  Object.defineProperty(EventEmitter.prototype, captureKey, { value: false, writable: true });

  /** Returns the listener state of `target` if it is an `EventTarget`, or undefined if it is an emitter. */
  function findTargetState(parameter: string, target: Emitter) {
    if (typeof target?.setMaxListeners === "function") return undefined;
    const { EventTarget, getListenerState } = host.load("web/event-target");
    if (target instanceof EventTarget) return getListenerState(target);
    return host.throwInvalidArgumentType(parameter, "an instance of EventEmitter or EventTarget", target);
  }

  Object.assign(EventEmitter, {
    EventEmitter,
    usingDomains: false,
    captureRejectionSymbol,
    errorMonitor,
    listenerCount: (emitter: Emitter, eventName: PropertyKey) => copyListeners(emitter, eventName).length,
    getEventListeners(target: Emitter, eventName: string) {
      const targetState = findTargetState("emitter", target);
      return targetState ? targetState.listListeners(eventName) : methods.listeners.call(target, eventName);
    },
    getMaxListeners(target: Emitter) {
      return findTargetState("emitter", target)?.getLimit() ?? getListenerLimit(target);
    },
    setMaxListeners(limit = defaultMaxListeners, ...targets: Emitter[]) {
      checkListenerLimit("setMaxListeners", limit);
      if (targets.length === 0) defaultMaxListeners = limit;
      for (const target of targets) {
        const targetState = findTargetState("eventTargets", target);
        if (targetState) targetState.setLimit(limit);
        else (target.setMaxListeners as Callable)(limit);
      }
    },
  });

  function defineStaticAccessor<Value>(name: string, get: () => Value, set: (value: Value) => void) {
    Object.defineProperty(EventEmitter, name, { get, set, enumerable: true, configurable: true });
  }
  defineStaticAccessor(
    "defaultMaxListeners",
    () => defaultMaxListeners,
    (limit) => {
      checkListenerLimit("defaultMaxListeners", limit);
      defaultMaxListeners = limit;
    },
  );
  defineStaticAccessor(
    "captureRejections",
    () => EventEmitter.prototype[captureKey],
    (isEnabled) => {
      checkBoolean("EventEmitter.captureRejections", isEnabled);
      EventEmitter.prototype[captureKey] = isEnabled;
    },
  );
  for (const name of ["once", "on", "addAbortListener"] as const) {
    defineStaticAccessor(
      name,
      () => host.load("node/event-promises")[name],
      (value) => Object.defineProperty(EventEmitter, name, { value, writable: true }),
    );
  }

  /** Replaces the lazy emitter properties of `process` with real ones. */
  function initializeProcess(process: Emitter, warningListener: Callable) {
    for (const name of Object.keys(EventEmitter.prototype)) {
      // A method that the program has already replaced is a data property.
      if (Object.getOwnPropertyDescriptor(process, name)?.get) delete process[name];
    }
    Object.setPrototypeOf(process, EventEmitter.prototype);
    clearListeners(process);
    process._events!.warning = warningListener;
    process._eventsCount++;
  }

  return { EventEmitter, initializeProcess };
};
