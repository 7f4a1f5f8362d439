// Builds a .vsix with the server inside it: `npm run package -- [--binary PATH] [--target PLATFORM] [--out FILE]`.

import { createVSIX } from "@vscode/vsce";
import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, rmSync } from "node:fs";
import * as path from "node:path";
import { parseArgs } from "node:util";

const extensionDirectory = path.dirname(__dirname);
const projectRoot = path.join(extensionDirectory, "..", "..");

/** Builds the release binary, and asks cargo where it put it. */
function buildServer(): string {
  const args = ["build", "--release", "--locked", "--message-format=json-render-diagnostics"];
  const cargoOutput = execFileSync("cargo", args, {
    cwd: projectRoot,
    encoding: "utf8",
    stdio: ["ignore", "pipe", "inherit"],
    maxBuffer: Infinity,
  });
  const messages = cargoOutput
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line) as { executable?: string });
  const binary = messages.findLast((message) => message.executable)?.executable;
  if (!binary) throw new Error("cargo built no binary");
  return binary;
}

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: { binary: { type: "string" }, target: { type: "string" }, out: { type: "string" } },
  });
  // npm runs scripts in the package's folder, and keeps the user's own in INIT_CWD.
  const resolveUserPath = (file: string): string => path.resolve(process.env.INIT_CWD ?? ".", file);
  const target = values.target ?? `${process.platform}-${process.arch}`;
  const serverDirectory = path.join(extensionDirectory, "server");
  rmSync(serverDirectory, { recursive: true, force: true });
  mkdirSync(serverDirectory);
  copyFileSync(
    values.binary ? resolveUserPath(values.binary) : buildServer(),
    path.join(serverDirectory, target.startsWith("win32") ? "loopdsl.exe" : "loopdsl"),
  );
  copyFileSync(path.join(projectRoot, "LICENSE"), path.join(serverDirectory, "LICENSE"));
  await createVSIX({
    cwd: extensionDirectory,
    target,
    packagePath: values.out ? resolveUserPath(values.out) : path.join(extensionDirectory, "loopdsl.vsix"),
    dependencies: false,
    allowMissingRepository: true,
    skipLicense: true,
  });
}

main().catch((error: unknown) => {
  console.error(error instanceof Error ? error.message : error);
  process.exitCode = 1;
});
