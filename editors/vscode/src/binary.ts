// Finding the loopdsl binary, and running it on a document.

import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";

import type { ProgramSnapshot } from "./documents";

const EXECUTABLE_SUFFIX = process.platform === "win32" ? ".exe" : "";

/** What a command wrote, and its exit code, which is null if a signal ended it. */
export interface CommandResult {
  exitCode: number | null;
  stdout: string;
  stderr: string;
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Lists the paths that `configuredPath` may mean. They are absolute, so that a workspace cannot supply the binary. */
function listCandidatePaths(configuredPath: string): string[] {
  if (configuredPath === path.basename(configuredPath)) {
    const directories = (process.env.PATH ?? "")
      .split(path.delimiter)
      .filter((directory) => path.isAbsolute(directory));
    return directories.map((directory) =>
      path.join(directory, path.extname(configuredPath) ? configuredPath : configuredPath + EXECUTABLE_SUFFIX),
    );
  }
  const expandedPath = configuredPath.replace(/^~(?=[/\\])/, () => homedir());
  const workspace = vscode.workspace.isTrusted ? vscode.workspace.workspaceFolders?.[0]?.uri.fsPath : undefined;
  return [path.resolve(workspace ?? homedir(), expandedPath)];
}

/** The loopdsl executable: the configured one, the bundled one, or the one on `PATH`. */
export class Binary {
  constructor(private readonly extensionPath: string) {}

  /** Returns the binary's path. If there is none, shows an error that says what to do. */
  findExecutable(): string | undefined {
    // VS Code leaves out an untrusted workspace's value, because the manifest lists this setting as restricted.
    const configuredPath = vscode.workspace.getConfiguration("loopdsl").get("serverPath", "").trim();
    const bundledPath = path.join(this.extensionPath, "server", `loopdsl${EXECUTABLE_SUFFIX}`);
    const executablePath = (
      configuredPath ? listCandidatePaths(configuredPath) : [bundledPath, ...listCandidatePaths("loopdsl")]
    ).find(isExecutable);
    if (!executablePath) {
      const message = configuredPath
        ? "loopdsl.serverPath does not name a program that can run. Correct it, or clear it to use the built-in server."
        : "This copy of the extension has no loopdsl binary for this machine. Install one, and name it in loopdsl.serverPath.";
      void vscode.window.showErrorMessage(message, "Open Settings").then((choice) => {
        if (choice) void vscode.commands.executeCommand("workbench.action.openSettings", "loopdsl.serverPath");
      });
    }
    return executablePath;
  }

  /** Starts a command on the text of `program`, saved or not. No shell is involved. */
  spawnCommand(
    command: string,
    program: ProgramSnapshot,
    flags: string[],
    env = {},
  ): ChildProcessWithoutNullStreams | undefined {
    const binary = this.findExecutable();
    if (!binary) return undefined;
    const args = [command, "-", `--lang=${program.language}`, `--runtime=${program.runtime}`, ...flags];
    if (program.path !== null) args.push(`--path=${program.path}`);
    const child = spawn(binary, args, { env: { ...process.env, ...env } });
    // It may exit, as on bad usage, without reading its input.
    child.stdin.on("error", () => undefined).end(program.text);
    child.stdout.setEncoding("utf8");
    child.stderr.setEncoding("utf8");
    return child;
  }

  /** Runs a command to its end, or until `signal` stops it. */
  async runCommand(
    command: string,
    program: ProgramSnapshot,
    flags: string[],
    signal?: AbortSignal,
  ): Promise<CommandResult | undefined> {
    const child = this.spawnCommand(command, program, flags, { NO_COLOR: "1" });
    if (!child) return undefined;
    const result: CommandResult = { exitCode: null, stdout: "", stderr: "" };
    signal?.addEventListener("abort", () => child.kill());
    child.stdout.on("data", (text: string) => (result.stdout += text));
    child.stderr.on("data", (text: string) => (result.stderr += text));
    child.on("error", (error) => (result.stderr += error.message));
    result.exitCode = await new Promise((resolve) => child.on("close", resolve));
    return signal?.aborted ? undefined : result;
  }
}
