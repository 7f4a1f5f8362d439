const path = require("path");

const PATHS = ["", ".", "..", "/", "a", "a/", "/a//b/../c.d.e", "../a/./b/", "/../a", ".a", "a.", "a//b", "a\\b"];
const WINDOWS_PATHS = ["C:", "C:a", "C:\\", "c:/a/../b\\c.txt", "\\\\host\\share\\a\\..\\b", "\\a"];
for (const [syntax, paths] of [
  [path.posix, PATHS],
  [path.win32, PATHS.concat(WINDOWS_PATHS)],
]) {
  const root = syntax === path.win32 ? "D:\\x\\y" : "/x/y";
  for (const input of paths) {
    const results = ["normalize", "isAbsolute", "dirname", "basename", "extname"].map((name) => syntax[name](input));
    results.push(syntax.join(input, "..", "z"), syntax.join("z", input.replace(/^c:/i, "")), syntax.format(syntax.parse(input)));
    // A path that is relative to another drive depends on the working directory.
    if (!/^C:a?$/.test(input)) results.push(syntax.resolve(root, input), syntax.relative(root, syntax.resolve(root, input)));
    console.log(JSON.stringify([input, ...results]));
  }
}
