// Compiles the crate to WebAssembly.

import { execFileSync, spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join, resolve } from "node:path";

const TARGET = "wasm32-unknown-unknown";
const CONDA_RUST_VERSION = "1.96.0";

/** npm runs every script in the package's directory. */
export const PROJECT_DIRECTORY = resolve("../..");

const isCommandAvailable = (command: string) => spawnSync(command, ["--version"]).status === 0;

function hasRustTarget(): boolean {
  const { status, stdout } = spawnSync("rustc", ["--print", "target-libdir", "--target", TARGET], { encoding: "utf8" });
  return status === 0 && existsSync(stdout.trim());
}

/** Returns a PATH whose Rust has the target: the user's, or else one that micromamba installs in `target/tools`. */
function prepareRust(): string {
  const userPath = process.env.PATH ?? "";
  if (hasRustTarget()) return userPath;
  const prefix = join(PROJECT_DIRECTORY, "target", "tools", `rust-wasm-${CONDA_RUST_VERSION}`);
  if (!existsSync(join(prefix, "lib", "rustlib", TARGET))) {
    if (!isCommandAvailable("micromamba")) {
      throw new Error(`Rust lacks the target ${TARGET}. Run \`rustup target add ${TARGET}\`, or install micromamba.`);
    }
    const packages = [`rust=${CONDA_RUST_VERSION}`, `rust-std-${TARGET}=${CONDA_RUST_VERSION}`];
    const options = ["--quiet", "--yes", "--prefix", prefix, "--channel", "conda-forge"];
    execFileSync("micromamba", ["create", ...options, ...packages], { stdio: "inherit" });
  }
  return join(prefix, "bin") + delimiter + userPath;
}

/** Returns the environment variable `variableName` with its value, which is `defaultCommand` unless it is set. */
function requireCTool(variableName: string, defaultCommand: string): Record<string, string> {
  const command = process.env[variableName] ?? defaultCommand;
  if (!isCommandAvailable(command)) {
    throw new Error(
      `\`${command}\` is needed to build for WebAssembly. ` +
        `Install clang and LLVM (\`apt-get install clang llvm\`), or set ${variableName}.`,
    );
  }
  return { [variableName]: command };
}

/** Builds the module, and returns its path. */
export function buildModule(): string {
  const objcopy = requireCTool("OBJCOPY", "llvm-objcopy").OBJCOPY;
  const env = {
    ...process.env,
    ...requireCTool("CC_wasm32_unknown_unknown", "clang"),
    ...requireCTool("AR_wasm32_unknown_unknown", "llvm-ar"),
    PATH: prepareRust(),
  };
  // The compiler may differ from that of the native build, whose files must not be invalidated.
  const targetDirectory = join(PROJECT_DIRECTORY, "target", "wasm");
  const crateOptions = ["--locked", "--lib", "--crate-type", "cdylib", "--no-default-features", "--features", "wasm"];
  const targetOptions = ["--profile", "wasm", "--target", TARGET, "--target-dir", targetDirectory];
  execFileSync("cargo", ["rustc", ...crateOptions, ...targetOptions], {
    cwd: PROJECT_DIRECTORY,
    env,
    stdio: "inherit",
  });

  // A dependency of oxc links wasm-bindgen, whose section of metadata nothing reads.
  const strippedPath = join(targetDirectory, "loopdsl.wasm");
  const builtPath = join(targetDirectory, TARGET, "wasm", "loopdsl.wasm");
  execFileSync(objcopy, ["--remove-section=__wasm_bindgen_unstable", builtPath, strippedPath], { stdio: "inherit" });
  return strippedPath;
}
