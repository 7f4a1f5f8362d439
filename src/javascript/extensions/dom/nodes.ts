// The document and its nodes. Nothing is laid out or painted.

interface Ops {
  /** Returns the indices of the nodes in `nodesJson` that match, or undefined if `selector` is invalid. */
  matchSelector(selector: string, nodesJson: string): number[] | undefined;
  /** Returns the `FlatNode` list of `html`, as JSON. */
  parseFragment(html: string): string;
}

export default (host: Host, ops: Ops) => {
  const { EventTarget, Event, DOMException, fireEvent, defineEventHandler, setParentResolver } =
    host.load("web/event-target");
  const page = host.load("dom/page");
  const queueRecord = host.load("dom/mutations").queueRecord;

  /** Inserting one of these runs or loads something. */
  const ACTIVE_TAGS = ["script", "iframe", "object", "embed", "template"];
  /** A click on one of these navigates, submits a form or changes a control. */
  const ACTIVATED_SELECTOR =
    "a[href], label, summary, form button:not([type=button]), input:not([type=button], [type=text])";
  const FORM_CONTROL_TAGS = ["button", "input", "select", "textarea"];
  /** The elements that load a resource, and so fire `load` or `error` themselves. */
  const RESOURCE_TAGS = ["img", "link", "script", "style", "audio", "video"];

  /** Any other property of a real node may cause a mutation or an event, so both reading and writing are refused. */
  function createStrictPrototype(owner: string, base: object): object {
    const checkName = (name: PropertyKey, receiver: unknown) => {
      if (typeof name !== "string" || name === "then" || name in base) return;
      host.abortUnsupported(`${receiver instanceof Document ? "document" : owner}.${name}`);
    };
    return new Proxy(Object.create(base) as object, {
      get: (target, name, node) => (checkName(name, node), Reflect.get(target, name, node) as unknown),
      set: (target, name, value, node) => (checkName(name, node), Reflect.set(target, name, value, node)),
    });
  }

  /** Returns a read-only list that always has the current result of `listNodes`. */
  function createLiveList<Item>(listNodes: () => Item[]): Item[] {
    return new Proxy([], {
      get: (_, name) => Reflect.get(listNodes(), name) as unknown,
      has: (_, name) => name in listNodes(),
      set: () => false,
    });
  }

  const toNodes = (items: unknown[]) => items.map((item) => (item instanceof Node ? item : new Text(item)));
  const isElement = (node: unknown): node is Element => node instanceof Element;

  /** Returns the current children of `node`, in an array that must not be changed. */
  let getChildren: (node: Node) => Node[];

  class Node extends EventTarget {
    #parent: Node | null = null;
    #children: Node[] = [];
    static {
      getChildren = (node) => node.#children;
    }

    get parentNode() {
      return this.#parent;
    }
    get parentElement(): Element | null {
      return isElement(this.#parent) ? this.#parent : null;
    }
    get childNodes(): Node[] {
      return createLiveList(() => this.#children);
    }
    get firstChild(): Node | null {
      return this.#children[0] ?? null;
    }
    get lastChild(): Node | null {
      return this.#children.at(-1) ?? null;
    }
    get nextSibling(): Node | null {
      return this.#parent && (this.#parent.#children[this.#parent.#children.indexOf(this) + 1] ?? null);
    }
    get previousSibling(): Node | null {
      return this.#parent && (this.#parent.#children[this.#parent.#children.indexOf(this) - 1] ?? null);
    }
    get isConnected(): boolean {
      return document.contains(this);
    }
    get textContent(): string {
      return listDescendants(this)
        .map((node) => (node instanceof Text ? node.data : ""))
        .join("");
    }
    set textContent(text: unknown) {
      this.replaceChildren(...(text === "" || text === null ? [] : [new Text(text)]));
    }
    contains(node: Node | null): boolean {
      while (node && node !== this) node = node.#parent;
      return node === this;
    }
    override addEventListener(...listenerArguments: Parameters<WebEventTarget["addEventListener"]>) {
      prepareForListener(this, listenerArguments[0]);
      super.addEventListener(...listenerArguments);
    }
    insertBefore(node: Node, reference: Node | null) {
      if (!(node instanceof Node)) throw new TypeError("Failed to insert: parameter 1 is not of type 'Node'.");
      if (reference && reference.#parent !== this) {
        throw new DOMException(
          "The node before which the new node is to be inserted is not a child of this node.",
          "NotFoundError",
        );
      }
      this.#replaceNodes([], [node], reference === node ? node.nextSibling : reference);
      return node;
    }
    appendChild(node: Node) {
      return this.insertBefore(node, null);
    }
    append(...items: unknown[]) {
      this.#replaceNodes([], toNodes(items), null);
    }
    prepend(...items: unknown[]) {
      this.#replaceNodes([], toNodes(items), this.#children.find((child) => !items.includes(child)) ?? null);
    }
    replaceChildren(...items: unknown[]) {
      this.#replaceNodes(
        this.#children.filter((child) => !items.includes(child)),
        toNodes(items),
        null,
      );
    }
    removeChild(child: Node) {
      if (child.#parent !== this)
        throw new DOMException("The node to be removed is not a child of this node.", "NotFoundError");
      child.remove();
      return child;
    }
    remove() {
      if (this.#parent) this.#parent.#replaceNodes([this], [], null);
    }

    /** Removes `removedNodes` and inserts `addedNodes` before `reference`, as one mutation. */
    #replaceNodes(removedNodes: Node[], addedNodes: Node[], reference: Node | null) {
      if (addedNodes.some((node) => node.contains(this))) {
        throw new DOMException("The new child element contains the parent.", "HierarchyRequestError");
      }
      if (removedNodes.length + addedNodes.length === 0) return;
      for (const node of addedNodes) node.remove();
      for (const node of removedNodes) node.#parent = null;
      if (removedNodes.length > 0) this.#children = this.#children.filter((child) => child.#parent === this);
      this.#children.splice(reference ? this.#children.indexOf(reference) : this.#children.length, 0, ...addedNodes);
      for (const node of addedNodes) node.#parent = this;
      queueRecord(this, { type: "childList", addedNodes, removedNodes });
    }
  }

  class CharacterData extends Node {
    #data: string;
    constructor(data: unknown) {
      super();
      this.#data = String(data);
    }
    get data(): string {
      return this.#data;
    }
    set data(data: unknown) {
      queueRecord(this, { type: "characterData", oldValue: this.#data });
      this.#data = String(data);
    }
  }
  for (const alias of ["textContent", "nodeValue"]) {
    Object.defineProperty(
      CharacterData.prototype,
      alias,
      Object.getOwnPropertyDescriptor(CharacterData.prototype, "data")!,
    );
  }

  class Text extends CharacterData {
    get nodeName() {
      return "#text";
    }
  }

  class Comment extends CharacterData {
    get nodeName() {
      return "#comment";
    }
  }

  /** What elements and the document share. */
  class ParentNode extends Node {
    get children(): Element[] {
      return createLiveList(() => getChildren(this).filter(isElement));
    }
    get firstElementChild(): Element | null {
      return getChildren(this).find(isElement) ?? null;
    }
    querySelector(selector: string): Element | null {
      return selectDescendants(this, selector)[0] ?? null;
    }
    querySelectorAll(selector: string): readonly Element[] {
      return Object.freeze(selectDescendants(this, selector));
    }
    getElementsByTagName(name: string): Element[] {
      return createLiveList(() =>
        listElements(this).filter((element) => name === "*" || element.localName === name.toLowerCase()),
      );
    }
    getElementsByClassName(names: string): Element[] {
      const hasNames = (element: Element) => {
        const classNames = (element.getAttribute("class") ?? "").split(/\s+/);
        return names
          .trim()
          .split(/\s+/)
          .every((name) => name !== "" && classNames.includes(name));
      };
      return createLiveList(() => listElements(this).filter(hasNames));
    }
  }

  let getAttributes: (element: Element) => [string, string][];

  class Element extends ParentNode {
    #localName: string;
    #attributes = new Map<string, string>();
    #views: { classList?: object; dataset?: object; style?: object } = {};
    #isClickInProgress = false;
    static {
      getAttributes = (element) => [...element.#attributes];
    }

    constructor(localName: string) {
      super();
      this.#localName = localName;
    }
    get localName() {
      return this.#localName;
    }
    get tagName() {
      return this.#localName.toUpperCase();
    }
    get nodeName() {
      return this.tagName;
    }
    get classList(): object {
      return (this.#views.classList ??= host.load("dom/attribute-views").createClassList(this));
    }
    get dataset(): object {
      return (this.#views.dataset ??= host.load("dom/attribute-views").createDataset(this));
    }
    get style(): object {
      return (this.#views.style ??= host.load("dom/attribute-views").createStyle(this));
    }
    /** Reading it depends on the layout. */
    get innerText(): string {
      return host.abortUnsupported("node.innerText");
    }
    set innerText(text: unknown) {
      this.textContent = text;
    }
    get innerHTML(): string {
      return host.abortUnsupported("node.innerHTML");
    }
    set innerHTML(html: unknown) {
      const container = new Element(this.#localName);
      insertFlatNodes(container, JSON.parse(ops.parseFragment(String(html ?? ""))) as FlatNode[], []);
      this.replaceChildren(...getChildren(container));
    }
    getAttribute(name: string) {
      return this.#attributes.get(name.toLowerCase()) ?? null;
    }
    hasAttribute(name: string) {
      return this.getAttribute(name) !== null;
    }
    setAttribute(name: string, value: unknown) {
      const attributeName = name.toLowerCase();
      queueRecord(this, { type: "attributes", attributeName, oldValue: this.getAttribute(name) });
      this.#attributes.set(attributeName, String(value));
      if (attributeName === "id") exposeId(String(value));
      if (attributeName.startsWith("on")) setHandlerAttribute(this, attributeName, String(value));
    }
    removeAttribute(name: string) {
      if (!this.hasAttribute(name)) return;
      const attributeName = name.toLowerCase();
      queueRecord(this, { type: "attributes", attributeName, oldValue: this.getAttribute(name) });
      this.#attributes.delete(attributeName);
      if (attributeName === "onclick") Reflect.set(this, attributeName, null);
    }
    matches(selector: string): boolean {
      return selectInTree(this, selector).includes(this);
    }
    closest(selector: string): Element | null {
      return selectInTree(this, selector).findLast((element) => element.contains(this)) ?? null;
    }
    click() {
      if (this.#isClickInProgress || isDisabled(this)) return;
      this.#isClickInProgress = true;
      const event = new MouseEvent("click", { bubbles: true, cancelable: true });
      EventTarget.prototype.dispatchEvent.call(this, Object.assign(event, { isTrusted: false }));
      this.#isClickInProgress = false;
      checkActivation(this, event);
    }
  }

  for (const [property, name] of Object.entries({ id: "id", className: "class", title: "title" })) {
    Object.defineProperty(Element.prototype, property, {
      get(this: Element) {
        return this.getAttribute(name) ?? "";
      },
      set(this: Element, value) {
        this.setAttribute(name, value);
      },
    });
  }
  for (const name of ["disabled", "hidden"]) {
    Object.defineProperty(Element.prototype, name, {
      get(this: Element) {
        return this.hasAttribute(name);
      },
      set(this: Element, isSet) {
        if (isSet) this.setAttribute(name, "");
        else this.removeAttribute(name);
      },
    });
  }

  class Document extends ParentNode {
    get readyState(): string {
      return page.getReadyState();
    }
    get documentElement(): Element | null {
      return this.firstElementChild;
    }
    get head(): Element | null {
      return this.#findSection("head");
    }
    get body(): Element | null {
      return this.#findSection("body");
    }
    getElementById(id: unknown): Element | null {
      return listElements(this).find((element) => element.getAttribute("id") === String(id)) ?? null;
    }
    createElement(tag: unknown): Element {
      const localName = String(tag).toLowerCase();
      if (ACTIVE_TAGS.includes(localName)) host.abortUnsupported(`createElement("${localName}")`);
      return new Element(localName);
    }
    createTextNode(data: unknown): Text {
      return new Text(data);
    }
    #findSection(localName: string): Element | null {
      const sections = this.documentElement ? getChildren(this.documentElement) : [];
      return sections.filter(isElement).find((element) => element.localName === localName) ?? null;
    }
  }

  class MouseEvent extends Event {}

  /** Lists the nodes below `root` in document order. */
  function listDescendants(root: Node): Node[] {
    const descendants: Node[] = [];
    const pending = getChildren(root).toReversed();
    for (let node = pending.pop(); node; node = pending.pop()) {
      descendants.push(node);
      for (const child of getChildren(node).toReversed()) pending.push(child);
    }
    return descendants;
  }

  const listElements = (root: Node) => listDescendants(root).filter(isElement);

  /** Returns the elements that match `selector` in the whole tree of `member`, or undefined if `selector` is invalid. */
  function findMatches(member: Node, selector: string): Element[] | undefined {
    let root = member;
    while (root.parentNode) root = root.parentNode;
    const nodes = isElement(root) ? [root, ...listDescendants(root)] : listDescendants(root);
    const indices = new Map<Node | null, number>(nodes.map((node, index) => [node, index]));
    const flatNodes = nodes.map((node): FlatNode => ({
      parentIndex: indices.get(node.parentNode) ?? null,
      name: isElement(node) ? node.localName : node instanceof Text ? "#text" : "#comment",
      attributes: isElement(node) ? getAttributes(node).map(([name, value]) => [name, value.toWellFormed()]) : [],
      // Only `:empty` depends on a text.
      text: node instanceof Text && node.data !== "" ? "text" : "",
    }));
    return ops.matchSelector(selector, JSON.stringify(flatNodes))?.map((index) => nodes[index] as Element);
  }

  function selectInTree(member: Node, selector: string): Element[] {
    const matches = findMatches(member, String(selector));
    if (!matches) throw new DOMException(`'${selector}' is not a valid selector.`, "SyntaxError");
    return matches;
  }

  function selectDescendants(root: Node, selector: string): Element[] {
    return selectInTree(root, selector).filter((element) => element !== root && root.contains(element));
  }

  /** Creates `flatNodes` below `root`, and appends each to `createdNodes`, which their parent indices refer to. */
  function insertFlatNodes(root: Node, flatNodes: FlatNode[], createdNodes: Node[]) {
    for (const { parentIndex, name, attributes, text } of flatNodes) {
      const node = name === "#text" ? new Text(text) : name === "#comment" ? new Comment(text) : new Element(name);
      for (const [attributeName, value] of attributes) (node as Element).setAttribute(attributeName, value);
      (parentIndex === null ? root : createdNodes[parentIndex]).appendChild(node);
      createdNodes.push(node);
    }
  }

  /** Makes the element with `id` a global, as a window does, unless that name is taken. */
  function exposeId(id: string) {
    if (id in globalThis) return;
    Object.defineProperty(globalThis, id, {
      configurable: true,
      get: () => document.getElementById(id) ?? undefined,
      set: (value: unknown) => Object.defineProperty(globalThis, id, { value, writable: true, enumerable: true }),
    });
  }

  function prepareForListener(node: Node, type: string) {
    if (isElement(node) && RESOURCE_TAGS.includes(node.localName) && (type === "load" || type === "error")) {
      host.abortUnsupported(`the ${type} event of <${node.localName}>`);
    }
    page.prepareForListener(type);
  }

  /** Installs the `code` of the attribute `name`, such as `onclick`, as an event handler of `element`. */
  function setHandlerAttribute(element: Element, name: string, code: string) {
    const isWindowHandler = element.localName === "body" && name === "onload";
    if (name !== "onclick" && !isWindowHandler) host.abortUnsupported(`the attribute ${name}`);
    // The code is compiled when the event happens, and sees the properties of the element and the document.
    const scopes = isWindowHandler ? "" : "with (document) with (this)";
    Reflect.set(isWindowHandler ? globalThis : element, name, function (this: unknown, event: unknown) {
      return (new Function("event", `${scopes} {\n${code}\n}`) as Callable).call(this, event);
    });
  }

  const isDisabled = (element: Element) =>
    FORM_CONTROL_TAGS.includes(element.localName) && element.hasAttribute("disabled");

  /** Aborts the run if the click `event` on `element` has a default action. */
  function checkActivation(element: Element, event: MouseEvent) {
    const activated = event.defaultPrevented ? null : element.closest(ACTIVATED_SELECTOR);
    if (activated) host.abortUnsupported(`the default action of a click on <${activated.localName}>`);
  }

  /** Dispatches a click on `element` with an empty stack, so that microtasks run after each listener. */
  function clickAsUser(element: Element) {
    for (let ancestor: Element | null = element; ancestor; ancestor = ancestor.parentElement) {
      if (isDisabled(ancestor)) return;
    }
    const event = Object.assign(new MouseEvent("click", { bubbles: true, cancelable: true }), { isTrusted: true });
    fireEvent(element, event, () => checkActivation(element, event));
  }

  defineEventHandler(ParentNode.prototype, "click");
  defineEventHandler(Document.prototype, "readystatechange", () => page.prepareForListener("readystatechange"));
  Object.setPrototypeOf(Node.prototype, createStrictPrototype("node", EventTarget.prototype));

  const document: Document = new Document();
  setParentResolver((target) => (target === document ? globalThis : target instanceof Node ? target.parentNode : null));
  if (!page.isHtml) {
    const root = document.appendChild(new Element("html"));
    root.append(new Element("head"), new Element("body"));
  }

  return { document, Node, MouseEvent, createStrictPrototype, findMatches, insertFlatNodes, clickAsUser };
};
