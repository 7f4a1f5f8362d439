// The browser's window as a target of events, and messages.

interface Ops {
  /** Returns a function that queues a message task on behalf of the call in progress. */
  createMessagePoster(): (deliver: () => void) => void;
  /** Calls `callback` at once if no microtask is queued, and otherwise when none is left. */
  runAfterMicrotasks(callback: () => void): void;
  printLine(text: string): void;
}

export default (host: Host, ops: Ops) => {
  const { EventTarget, Event, fireEvent, defineEventHandler } = host.load("web/event-target");
  const window = globalThis as unknown as WebEventTarget;
  const { addEventListener, removeEventListener, dispatchEvent } = EventTarget.prototype;
  const createEvent = (type: string, fields: object, cancelable = false) =>
    Object.assign(new Event(type, { cancelable }), fields);

  function createMessageEvent(data: unknown, fields: object, transfer: unknown) {
    if (Array.isArray(transfer) && transfer.length) host.abortUnsupported("postMessage with a transfer list");
    return createEvent("message", {
      data: Object(data) === data ? host.load("web/structured-clone").structuredClone(data) : data,
      ...fields,
    });
  }

  /**
   * A port holds its messages until it is started. As in Chromium, an idle one queues a task for one message, and
   * tasks for the others only when it has delivered that.
   */
  class MessagePort extends EventTarget {
    #other?: MessagePort;
    /** The messages that have no task yet. */
    #inbox: { event: InstanceType<typeof Event>; post: ReturnType<Ops["createMessagePoster"]> }[] = [];
    #tasks = 0;
    #isStarted = false;
    #isClosed = false;

    constructor(other?: MessagePort) {
      super();
      this.#other = other;
      if (other) other.#other = this;
    }
    postMessage(data: unknown, transfer?: unknown) {
      const [event, to] = [createMessageEvent(data, {}, transfer), this.#other];
      if (!to || this.#isClosed) return;
      to.#inbox.push({ event, post: ops.createMessagePoster() });
      to.#wake();
    }
    start() {
      this.#isStarted = true;
      this.#wake();
    }
    #wake() {
      if (this.#isStarted && this.#tasks === 0) this.#queueTasks(1);
    }
    #queueTasks(maxCount: number) {
      const delivered = () => {
        this.#tasks--;
        this.#queueTasks(Infinity);
      };
      for (const { event, post } of this.#inbox.splice(0, maxCount)) {
        this.#tasks++;
        post(() => void (this.#isClosed || fireEvent(this, event, delivered)));
      }
    }
    close() {
      this.#isClosed = true;
    }
  }
  defineEventHandler(MessagePort.prototype, "message", (port) => (port as MessagePort).start());

  class MessageChannel {
    port1 = new MessagePort();
    port2 = new MessagePort(this.port1);
  }

  for (const type of ["message", "unhandledrejection", "rejectionhandled"]) defineEventHandler(window, type);
  defineEventHandler(window, "error", undefined, (event) => [
    Reflect.get(event, "message"),
    "",
    0,
    0,
    Reflect.get(event, "error"),
  ]);
  for (const type of ["load", "pageshow", "click"]) {
    defineEventHandler(window, type, () => host.load("dom/page").prepareForListener(type));
  }

  let isReporting = false;

  return {
    MessageChannel,
    /** There is no dialog, so the message is a line of output. */
    alert: (...[message = ""]: string[]) => ops.printLine(`${message}`),
    runAfterMicrotasks: ops.runAfterMicrotasks,
    removeEventListener: removeEventListener.bind(window),
    dispatchEvent: dispatchEvent.bind(window),
    addEventListener(...args: Parameters<typeof addEventListener>) {
      host.load("dom/page").prepareForListener(args[0]);
      addEventListener.apply(window, args);
    },
    postMessage(data: unknown, _origin?: unknown, transfer?: unknown) {
      const event = createMessageEvent(data, { source: window }, transfer);
      ops.createMessagePoster()(() => fireEvent(window, event));
    },
    /** Says whether a listener kept the error or the rejection off the console. */
    fireErrorEvent(type: string, value: unknown, promise: unknown) {
      if (isReporting) return false;
      const fields =
        type === "error" ? { error: value, message: `Uncaught ${String(value)}` } : { reason: value, promise };
      isReporting = true;
      const isPrevented = !dispatchEvent.call(window, createEvent(type, fields, true));
      isReporting = false;
      return isPrevented;
    },
  };
};
