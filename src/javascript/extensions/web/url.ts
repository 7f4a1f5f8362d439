// `URL`, as far as a module needs it to name the files beside it.

interface Ops {
  /** Throws if `input` is invalid. `filePath` is defined for a file URL. */
  parseUrl(
    input: unknown,
    base?: unknown,
  ): Record<"href" | "protocol" | "hostname" | "pathname", string> & { filePath?: string };
}

export default (host: Host, ops: Ops) => {
  class URL {
    declare href: string;
    constructor(text: unknown, base?: unknown) {
      const { href, protocol, hostname, pathname } = ops.parseUrl(text, base);
      for (const [name, value] of Object.entries({ href, protocol, hostname, pathname })) {
        Object.defineProperty(this, name, { value, enumerable: true });
      }
      Object.freeze(this);
    }
    toString() {
      return this.href;
    }
    toJSON() {
      return this.href;
    }
  }

  function fileURLToPath(url: unknown) {
    const { filePath } = ops.parseUrl(url);
    if (filePath === undefined)
      throw Object.assign(new TypeError("The URL must be of scheme file"), { code: "ERR_INVALID_URL_SCHEME" });
    return filePath;
  }

  return { URL, fileURLToPath };
};
