// `path`, `path.posix` and `path.win32`. As on Node, the default is that of the host, whose form `__dirname` has.

/** What differs between POSIX and Windows paths. */
interface PathSyntax {
  separator: string;
  delimiter: string;
  separatorPattern: RegExp;
  /** Matches the root at the start of any path, with the drive or UNC share, if any, as group 1. */
  rootPattern: RegExp;
  isCaseSensitive: boolean;
}

type PathParts = Record<"root" | "dir" | "base" | "ext" | "name", string>;

export default (host: Host) => {
  const { process } = host.load("node/process");

  function checkString(value: unknown, parameter = "path") {
    if (typeof value !== "string") host.throwInvalidArgumentType(parameter, "of type string", value);
  }

  function createPathModule({ separator, delimiter, separatorPattern, rootPattern, isCaseSensitive }: PathSyntax) {
    const foldCase = (text: string) => (isCaseSensitive ? text : text.toLowerCase());

    /** Splits `path` after its root. `device` is the root's drive or UNC share, with normalized separators. */
    function splitRoot(path: string) {
      checkString(path);
      const [root, rawDevice = ""] = rootPattern.exec(path)!;
      const device = rawDevice.split(separatorPattern).join(separator);
      const isAbsolute = root !== rawDevice || device.startsWith(separator);
      return { root, device, isAbsolute, tail: path.slice(root.length) };
    }

    /** Returns the segments of `tail` without `.` and `..`, except for the `..` that lead out of a relative path. */
    function resolveSegments(tail: string, isAbsolute: boolean) {
      const segments: string[] = [];
      for (const segment of tail.split(separatorPattern)) {
        if (segment === "" || segment === ".") continue;
        if (segment !== "..") segments.push(segment);
        else if (segments.length > 0 && segments[segments.length - 1] !== "..") segments.pop();
        else if (!isAbsolute) segments.push(segment);
      }
      return segments;
    }

    function normalize(path: string) {
      const { device, isAbsolute, tail } = splitRoot(path);
      let normalizedTail = resolveSegments(tail, isAbsolute).join(separator);
      if (normalizedTail === "" && !isAbsolute) normalizedTail = ".";
      if (normalizedTail !== "" && separatorPattern.test(tail.slice(-1))) normalizedTail += separator;
      return device + (isAbsolute ? separator : "") + normalizedTail;
    }

    function join(...paths: string[]) {
      for (const path of paths) checkString(path);
      const [firstPath = "", ...otherPaths] = paths.filter((path) => path !== "");
      // Joining must not create the two leading separators of a UNC path.
      const prefix = splitRoot(firstPath).device === "" && splitRoot(firstPath).isAbsolute ? separator : "";
      const joinedPath = [firstPath, ...otherPaths].join(separator);
      return normalize(
        prefix ? prefix + joinedPath.replace(new RegExp(`^${separatorPattern.source}+`), "") : joinedPath,
      );
    }

    function resolve(...paths: string[]) {
      paths.forEach((path, index) => checkString(path, `paths[${index}]`));
      let device = "";
      let tails: string[] = [];
      for (const path of [process.cwd(), ...paths]) {
        const parts = splitRoot(path);
        const changesDevice = parts.device !== "" && foldCase(parts.device) !== foldCase(device);
        if (parts.isAbsolute || changesDevice) tails = [];
        device = parts.device || device;
        tails.push(parts.tail);
      }
      return device + separator + resolveSegments(tails.join(separator), true).join(separator);
    }

    function relative(from: string, to: string) {
      checkString(from, "from");
      checkString(to, "to");
      const source = splitRoot(resolve(from));
      const target = splitRoot(resolve(to));
      if (foldCase(source.device) !== foldCase(target.device)) return resolve(to);
      const sourceSegments = resolveSegments(source.tail, true);
      const targetSegments = resolveSegments(target.tail, true);
      while (sourceSegments.length > 0 && foldCase(sourceSegments[0]) === foldCase(targetSegments[0] ?? "")) {
        sourceSegments.shift();
        targetSegments.shift();
      }
      return [...sourceSegments.map(() => ".."), ...targetSegments].join(separator);
    }

    function parse(path: string): PathParts {
      const { root, tail } = splitRoot(path);
      const segments = tail.split(separatorPattern);
      let baseEnd = tail.length;
      while (segments.length > 1 && segments[segments.length - 1] === "") {
        segments.pop();
        baseEnd--;
      }
      const base = segments[segments.length - 1];
      const dir = root + tail.slice(0, Math.max(baseEnd - base.length - 1, 0));
      const dotIndex = base.lastIndexOf(".");
      const ext = dotIndex > 0 && base !== ".." ? base.slice(dotIndex) : "";
      return { root, dir, base, ext, name: base.slice(0, base.length - ext.length) };
    }

    function basename(path: string, suffix = "") {
      checkString(suffix, "suffix");
      const { base } = parse(path);
      const hasSuffix = suffix !== "" && base.endsWith(suffix) && (base !== suffix || path === suffix);
      return hasSuffix ? base.slice(0, -suffix.length) : base;
    }

    function format(parts: Partial<PathParts>) {
      if (typeof parts !== "object" || parts === null)
        host.throwInvalidArgumentType("pathObject", "of type object", parts);
      const directory = parts.dir || parts.root || "";
      const base = parts.base || (parts.name ?? "") + (parts.ext ?? "").replace(/^(?=[^.])/, ".");
      return directory === "" || directory === parts.root ? directory + base : directory + separator + base;
    }

    return {
      resolve,
      normalize,
      isAbsolute: (path: string) => splitRoot(path).isAbsolute,
      join,
      relative,
      dirname: (path: string) => parse(path).dir || ".",
      basename,
      extname: (path: string) => parse(path).ext,
      format,
      parse,
      sep: separator,
      delimiter,
    };
  }

  const posix = createPathModule({
    separator: "/",
    delimiter: ":",
    separatorPattern: /\//,
    rootPattern: /^\/?/,
    isCaseSensitive: true,
  });
  const win32 = createPathModule({
    separator: "\\",
    delimiter: ";",
    separatorPattern: /[\\/]/,
    rootPattern: /^([a-z]:|[\\/]{2}[^\\/]+[\\/][^\\/]+)?[\\/]?/i,
    isCaseSensitive: false,
  });
  Object.assign(posix, { win32, posix });
  Object.assign(win32, { win32, posix });
  return { path: process.platform === "win32" ? win32 : posix, posix, win32 };
};
