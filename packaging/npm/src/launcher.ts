#!/usr/bin/env node
// Runs this platform's binary with the same arguments and standard streams, and ends as it does.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";
import { CURRENT_PLATFORM, PLATFORMS, getBinaryName, getPackageName } from "./platforms";

/** The exit code with which loopdsl reports an error of its own. */
const EXIT_CODE_ERROR = 2;
const SIGNAL_EXIT_CODE_BASE = 128;
const FORWARDED_SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;

function exitWithError(message: string): never {
  console.error(`error: ${message}`);
  process.exit(EXIT_CODE_ERROR);
}

function resolveBinary(): string {
  if (!PLATFORMS.includes(CURRENT_PLATFORM)) {
    exitWithError(`loopdsl has no binary for ${CURRENT_PLATFORM}; build it from source with cargo`);
  }
  const packageName = getPackageName(CURRENT_PLATFORM);
  try {
    return createRequire(import.meta.url).resolve(`${packageName}/${getBinaryName(CURRENT_PLATFORM)}`);
  } catch {
    exitWithError(
      `the package ${packageName}, which holds the binary, is not installed. It is an optional dependency: ` +
        "install loopdsl again without `--omit=optional`. On Linux, it needs glibc",
    );
  }
}

const binaryPath = resolveBinary();
// The handlers come first, so that no signal can end this process and leave the binary running.
for (const signal of FORWARDED_SIGNALS) {
  // Windows sends Ctrl+C to every process of the console, and `kill` would end the binary before its clean-up.
  process.on(signal, () => process.platform !== "win32" && child.kill(signal));
}
const child = spawn(binaryPath, process.argv.slice(2), { stdio: "inherit" });

child.on("error", (error) => exitWithError(`cannot run ${binaryPath}: ${error.message}`));
child.on("exit", (exitCode, signal) => {
  if (signal === null) process.exit(exitCode);
  // The exit code applies if Node ignores the signal, as it does SIGPIPE.
  process.exitCode = SIGNAL_EXIT_CODE_BASE + constants.signals[signal];
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});
