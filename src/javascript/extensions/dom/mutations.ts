// `MutationObserver`.

type ObserverFlag =
  "attributes" | "characterData" | "childList" | "subtree" | "attributeOldValue" | "characterDataOldValue";
type ObserverOptions = Partial<Record<ObserverFlag, boolean>> & { attributeFilter?: string[] };

/** The fields of a `MutationRecord` that are not at their defaults. */
type Mutation = {
  type: "attributes" | "characterData" | "childList";
  attributeName?: string;
  oldValue?: string | null;
} & Properties;

interface ObserverState {
  registrations: Map<DomNode, ObserverOptions>;
  records: object[];
  notify(records: object[]): void;
}

interface Ops {
  queueMutationMicrotask(notifyObservers: () => void): void;
}

export default (host: Host, ops: Ops) => {
  /** In order of creation, which is the order in which they are notified. */
  const observers: ObserverState[] = [];
  let isMicrotaskQueued = false;

  /** Gives a record of `mutation` of `target` to each observer that is interested in it. */
  function queueRecord(target: DomNode, mutation: Mutation) {
    for (const observer of observers) {
      const registrations = [...observer.registrations].filter(([node, options]) => {
        const isFiltered =
          mutation.attributeName && options.attributeFilter?.includes(mutation.attributeName) === false;
        return options[mutation.type] && !isFiltered && (options.subtree ? node.contains(target) : node === target);
      });
      if (registrations.length === 0) continue;
      const includesOldValue = registrations.some(([, options]) =>
        mutation.type === "attributes" ? options.attributeOldValue : options.characterDataOldValue,
      );
      const oldValue = (includesOldValue ? mutation.oldValue : null) ?? null;
      observer.records.push({ target, attributeName: null, addedNodes: [], removedNodes: [], ...mutation, oldValue });
      if (!isMicrotaskQueued) ops.queueMutationMicrotask(notifyObservers);
      isMicrotaskQueued = true;
    }
  }

  function notifyObservers() {
    isMicrotaskQueued = false;
    for (const observer of observers.filter(({ records }) => records.length > 0)) {
      try {
        if (observer.records.length > 0) observer.notify(observer.records.splice(0));
      } catch (error) {
        host.load("dom/errors").reportException(error);
      }
    }
  }

  class MutationObserver {
    #state: ObserverState;
    constructor(callback: Callable) {
      if (typeof callback !== "function") host.throwInvalidArgumentType("callback", "of type function", callback);
      this.#state = { registrations: new Map(), records: [], notify: (records) => callback.call(this, records, this) };
      observers.push(this.#state);
    }
    observe(node: DomNode, options: ObserverOptions = {}) {
      const attributes = "attributeOldValue" in options || "attributeFilter" in options;
      const fullOptions = { attributes, characterData: "characterDataOldValue" in options, ...options };
      const observesAnything = fullOptions.attributes || fullOptions.characterData || fullOptions.childList;
      if (!(node instanceof host.load("dom/nodes").Node) || !observesAnything) {
        throw new TypeError(
          "Failed to execute 'observe' on 'MutationObserver': it needs a node, and something to observe.",
        );
      }
      this.#state.registrations.set(node, fullOptions);
    }
    takeRecords() {
      return this.#state.records.splice(0);
    }
    disconnect() {
      this.#state.registrations.clear();
      this.takeRecords();
    }
  }

  return { MutationObserver, queueRecord };
};
