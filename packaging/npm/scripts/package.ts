// Writes two tarballs, `loopdsl` and the package of one binary:
// `npm run package -- --binary PATH --out DIRECTORY [--target PLATFORM]`.

import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { CURRENT_PLATFORM, PLATFORMS, getBinaryName, getPackageName } from "../src/platforms";

/** npm runs every script in the package's directory. */
const PROJECT_DIRECTORY = "../..";
const EXECUTABLE_MODE = 0o755;
const LAUNCHER_NAME = "loopdsl.js";

interface PackageContents {
  manifest: object;
  /** The source path of each file, by its name in the package. */
  files: Record<string, string>;
  executableName: string;
}

/** Returns the string `key` of the `[package]` table, which is the first in Cargo.toml. */
function readCrateField(key: string): string {
  const manifest = readFileSync(join(PROJECT_DIRECTORY, "Cargo.toml"), "utf8");
  const value = new RegExp(`^${key} = "(.*)"`, "m").exec(manifest)?.[1];
  if (value === undefined) throw new Error(`Cargo.toml has no \`${key}\``);
  return value;
}

const version = readCrateField("version");
const license = readCrateField("license");

function describeLauncherPackage(): PackageContents {
  const manifest = {
    name: "loopdsl",
    version,
    description: readCrateField("description"),
    license,
    type: "module",
    bin: { loopdsl: LAUNCHER_NAME },
    engines: { node: ">=18" },
    optionalDependencies: Object.fromEntries(PLATFORMS.map((platform) => [getPackageName(platform), version])),
  };
  const files = { [LAUNCHER_NAME]: "out/src/launcher.js", "README.md": "src/README.md" };
  return { manifest, files, executableName: LAUNCHER_NAME };
}

function describeBinaryPackage(platform: string, binaryPath: string): PackageContents {
  const [os, cpu] = platform.split("-");
  const manifest = {
    name: getPackageName(platform),
    version,
    description: `The binary of loopdsl for ${platform}`,
    license,
    os: [os],
    cpu: [cpu],
    libc: os === "linux" ? ["glibc"] : undefined,
    // Yarn must not leave an executable inside an archive.
    preferUnplugged: true,
  };
  const executableName = getBinaryName(platform);
  return { manifest, files: { [executableName]: binaryPath }, executableName };
}

function writeTarball({ manifest, files, executableName }: PackageContents, outputDirectory: string): void {
  const stagingDirectory = mkdtempSync(join(tmpdir(), "loopdsl-package-"));
  try {
    for (const [name, sourcePath] of Object.entries({ ...files, LICENSE: join(PROJECT_DIRECTORY, "LICENSE") })) {
      copyFileSync(sourcePath, join(stagingDirectory, name));
    }
    chmodSync(join(stagingDirectory, executableName), EXECUTABLE_MODE);
    writeFileSync(join(stagingDirectory, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
    // On Windows, `npm` is a batch file, which only a shell can start.
    const args = [process.env.npm_execpath!, "pack", "--loglevel=error", "--pack-destination", outputDirectory];
    execFileSync(process.execPath, args, { cwd: stagingDirectory, stdio: "inherit" });
  } finally {
    rmSync(stagingDirectory, { recursive: true });
  }
}

function writeTarballs(): void {
  const { binary, out, target } = parseArgs({
    options: { binary: { type: "string" }, out: { type: "string" }, target: { type: "string" } },
  }).values;
  if (!binary || !out) throw new Error("usage: npm run package -- --binary PATH --out DIRECTORY [--target PLATFORM]");
  const platform = target ?? CURRENT_PLATFORM;
  if (!PLATFORMS.includes(platform)) throw new Error(`${platform} is not one of ${PLATFORMS.join(", ")}`);

  const resolveArgument = (path: string) => resolve(process.env.INIT_CWD ?? ".", path);
  const outputDirectory = resolveArgument(out);
  mkdirSync(outputDirectory, { recursive: true });
  writeTarball(describeBinaryPackage(platform, resolveArgument(binary)), outputDirectory);
  writeTarball(describeLauncherPackage(), outputDirectory);
}

try {
  writeTarballs();
} catch (error) {
  console.error(`error: ${(error as Error).message}`);
  process.exitCode = 1;
}
