// `process.env`, which converts each assigned value to a string and reports each variable that the program reads.

interface Ops {
  createVariables(): Record<string, string>;
  reportRead(name: string): void;
  reportEnumeration(): void;
  reportWrite(name: string, value: string | undefined): void;
}

export default (_host: Host, ops: Ops) => {
  /** The names whose reads need no report: the program has read or written them, or probes for them on any object. */
  const knownNames = new Set(["then", "toJSON", ...Object.getOwnPropertyNames(Object.prototype)]);
  let hasEnumerated = false;

  function reportRead(name: string | symbol) {
    if (typeof name !== "string" || knownNames.has(name) || hasEnumerated) return;
    knownNames.add(name);
    ops.reportRead(name);
  }

  function writeVariable(variables: Record<string, string>, name: string | symbol, value: string | undefined) {
    const variableName = `${name as string}`;
    knownNames.add(variableName);
    ops.reportWrite(variableName, value);
    if (value === undefined) delete variables[variableName];
    else variables[variableName] = value;
    return true;
  }

  const env = new Proxy(ops.createVariables(), {
    get(variables, name) {
      reportRead(name);
      return Reflect.get(variables, name);
    },
    has(variables, name) {
      reportRead(name);
      return name in variables;
    },
    getOwnPropertyDescriptor(variables, name) {
      reportRead(name);
      return Reflect.getOwnPropertyDescriptor(variables, name);
    },
    ownKeys(variables) {
      hasEnumerated = true;
      ops.reportEnumeration();
      return Reflect.ownKeys(variables);
    },
    set: (variables, name, value) => writeVariable(variables, name, `${value}`),
    deleteProperty: (variables, name) => writeVariable(variables, name, undefined),
  });
  return { env };
};
