// The licences of the npm packages that the site includes.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

/** Returns the licence of each package that has one of `inputPaths`, under its name. */
export function collectLicenses(inputPaths: string[]): string {
  const directories = inputPaths.flatMap((path) => /^node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []);
  const sections = [...new Set(directories)].sort().map((directory) => {
    const fileName = readdirSync(directory).find((name) => /^licen[cs]e/i.test(name));
    if (!fileName) throw new Error(`${directory} has no licence file`);
    return `# ${directory.replace("node_modules/", "")}\n\n${readFileSync(join(directory, fileName), "utf8")}`;
  });
  return sections.join("\n");
}
