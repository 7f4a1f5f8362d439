// What every extension's script receives as its first argument. `HOST_OPS` in engine/extension.rs implements it.

type Callable = (...args: unknown[]) => unknown;
type Properties = Record<PropertyKey, unknown>;

/** The exports object of the extension `Name`. */
type Exports<Name extends keyof Extensions> = Extensions[Name] extends { default: (...args: never[]) => infer Result }
  ? Result
  : Extensions[Name];

/** By name, each extension that a script loads: its script, or the exports object that Rust creates. */
interface Extensions {
  "dom/attribute-views": typeof import("./dom/attribute-views.ts");
  "dom/mutations": { queueRecord(target: DomNode, mutation: Properties): void };
  "dom/nodes": DomNodes;
  "dom/page": { isHtml: boolean; getReadyState(): string; prepareForListener(type: string): void };
  "dom/errors": { reportException(error: unknown): void };
  "dom/timers": { setTimeout(callback: () => void, delay?: number): number };
  "dom/window": { runAfterMicrotasks(callback: () => void): void };
  "language/iteration": typeof import("./language/iteration.ts");
  "language/locale": typeof import("./language/locale.ts");
  "node/buffer": typeof import("./node/buffer.ts");
  "node/encodings": typeof import("./node/encodings.ts");
  "node/warnings": typeof import("./node/warnings.ts");
  "node/deep-equal": typeof import("./node/deep-equal.ts");
  "node/event-promises": typeof import("./node/event-promises.ts");
  "node/process": { process: NodeProcess };
  "node/timers": NodeTimers;
  "web/abort": typeof import("./web/abort.ts");
  "web/event-target": typeof import("./web/event-target.ts");
  "web/microtask": { queueMicrotask(callback: () => void): void };
  "web/structured-clone": typeof import("./web/structured-clone.ts");
}

type WebEventTarget = InstanceType<Exports<"web/event-target">["EventTarget"]>;
type WebAbortSignal = InstanceType<Exports<"web/abort">["AbortSignal"]>;

interface NodeProcess {
  platform: string;
  noDeprecation?: boolean;
  throwDeprecation?: boolean;
  nextTick(callback: Callable, ...args: unknown[]): void;
  cwd(): string;
  emit(eventName: string, ...args: unknown[]): boolean;
  emitWarning(warning: Error): void;
}

/** One node of a tree that is listed in document order, as `FlatNode` in compile/html.rs. */
interface FlatNode {
  parentIndex: number | null;
  /** The tag name, `#text` or `#comment`. */
  name: string;
  attributes: [name: string, value: string][];
  text: string;
}

interface DomNode {
  contains(node: DomNode | null): boolean;
}

/** What the other scripts of the DOM use of nodes.ts, which imports them in turn. */
interface DomNodes {
  document: DomNode;
  Node: new () => DomNode;
  createStrictPrototype(owner: string, base: object): object;
  findMatches(member: DomNode, selector: string): DomNode[] | undefined;
  insertFlatNodes(root: DomNode, flatNodes: FlatNode[], createdNodes: DomNode[]): void;
  clickAsUser(element: DomNode): void;
}

interface TimerHandle {
  unref(): void;
}

interface NodeTimers {
  setTimeout(callback: () => void, delay?: number): TimerHandle;
  setInterval(callback: () => void, delay?: number): TimerHandle;
  setImmediate(callback: () => void): TimerHandle;
  clearTimeout(timer?: TimerHandle): void;
  clearImmediate(immediate: TimerHandle): void;
}

interface Host {
  readonly isBrowser: boolean;
  /** The number of listeners of an `AbortSignal` beyond which Node warns, or 0 for no limit. */
  readonly abortSignalListenerLimit: number;
  /** Returns the exports of the extension `name`, which is loaded on first use. */
  load<Name extends keyof Extensions>(name: Name): Exports<Name>;
  /** Returns the built-in that the global or dotted `path` had before an extension declared it. */
  getReplacedBuiltin(path: string): unknown;
  /** Ends the run because the API `name` is not modelled. No `catch` or `finally` block runs. */
  abortUnsupported(name: string): never;
  /** Creates an empty object on which reading a missing property aborts the run, as `name.property`. */
  createStrictNamespace(name: string): object;
  /** Throws Node's `ERR_INVALID_ARG_TYPE`. `expected` follows "must be", as in "of type string". */
  throwInvalidArgumentType(parameter: string, expected: string, received: unknown): never;
  /** Throws Node's `ERR_OUT_OF_RANGE`. `range` follows "must be", as in ">= 0". */
  throwOutOfRange(parameter: string, range: string, received: unknown): never;
  /** Creates one of Node's own errors, of the built-in class `className`. */
  createCodedError(className: string, code: string, message: string): Error;
  /** `Promise.withResolvers`, which older runtimes lack. */
  createDeferred<Value>(): PromiseWithResolvers<Value>;
  isPromise(value: unknown): boolean;
  /** `util.inspect` */
  inspect(value: unknown, options?: object): string;
}
