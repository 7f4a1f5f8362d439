// The Chromium and the `loopdsl` that the tests and the benchmark drive.

import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, type Browser } from "playwright-core";

export function launchChromium(): Promise<Browser> {
  const directories = (process.env.PATH ?? "").split(delimiter);
  const executablePath = directories.map((directory) => join(directory, "chromium")).find((path) => existsSync(path));
  if (!executablePath) throw new Error("`chromium` is not on PATH");
  return chromium.launch({ executablePath });
}

export function runLoopdsl(args: string[], input?: string): string {
  return execFileSync(process.env.LOOPDSL ?? "loopdsl", args, { input, encoding: "utf8", maxBuffer: 1 << 30 });
}
