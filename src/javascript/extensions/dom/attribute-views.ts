// The objects through which a script reads and writes attributes: `classList`, `dataset` and `style`.

interface AttributeOwner {
  getAttribute(name: string): string | null;
  setAttribute(name: string, value: unknown): void;
}

export default (host: Host) => {
  const toHyphenated = (name: string) => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

  function createClassList(element: AttributeOwner) {
    const readNames = () => [...new Set((element.getAttribute("class") ?? "").split(/\s+/).filter(Boolean))];
    const writeNames = (names: string[]) => {
      if (names.length > 0 || element.getAttribute("class") !== null)
        element.setAttribute("class", [...new Set(names)].join(" "));
    };
    const classList = {
      get length() {
        return readNames().length;
      },
      contains: (name: string) => readNames().includes(name),
      add: (...names: string[]) => writeNames([...readNames(), ...names]),
      remove: (...names: string[]) => writeNames(readNames().filter((name) => !names.includes(name))),
      toggle(name: string, force?: unknown): boolean {
        const isPresent = classList.contains(name);
        const shouldBePresent = force === undefined ? !isPresent : Boolean(force);
        if (shouldBePresent !== isPresent) classList[shouldBePresent ? "add" : "remove"](name);
        return shouldBePresent;
      },
      toString: () => element.getAttribute("class") ?? "",
      [Symbol.iterator]: () => readNames().values(),
    };
    return Object.setPrototypeOf(
      classList,
      host.load("dom/nodes").createStrictPrototype("classList", Object.prototype),
    ) as object;
  }

  function createDataset(element: AttributeOwner) {
    return new Proxy(
      {},
      {
        get: (_, name) =>
          typeof name === "string" ? (element.getAttribute(`data-${toHyphenated(name)}`) ?? undefined) : undefined,
        set(_, name, value) {
          element.setAttribute(`data-${toHyphenated(String(name))}`, value);
          return true;
        },
        has: () => host.abortUnsupported("dataset"),
        ownKeys: () => host.abortUnsupported("dataset"),
        deleteProperty: () => host.abortUnsupported("dataset"),
      },
    );
  }

  /** A browser parses and normalizes each value, which is not modelled, so a property can only be written. */
  function createStyle(element: AttributeOwner) {
    const declarations = new Map<string, string>();
    return new Proxy(
      {},
      {
        get: (_, name) => (typeof name === "string" ? host.abortUnsupported(`reading style.${name}`) : undefined),
        set(_, name, value) {
          const property = toHyphenated(String(name));
          if ((declarations.get(property) ?? "") === String(value)) return true;
          declarations.set(property, String(value));
          element.setAttribute(
            "style",
            [...declarations].map(([property, value]) => `${property}: ${value};`).join(" "),
          );
          return true;
        },
      },
    );
  }

  return { createClassList, createDataset, createStyle };
};
