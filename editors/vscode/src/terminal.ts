// Shows a command's output in a terminal, with no shell behind it.

import type { ChildProcess } from "node:child_process";
import * as vscode from "vscode";

import type { Binary } from "./binary";
import type { Server } from "./server";

const CTRL_C = "\x03";

let previousTerminal: vscode.Terminal | undefined;

/** Closes the terminal of the latest command, and stops that command. */
export function closeTerminal(): void {
  previousTerminal?.dispose();
  previousTerminal = undefined;
}

/** Runs `command` on the current text of `document`, in a terminal that replaces the previous one. */
export async function runInTerminal(
  binary: Binary,
  server: Server,
  command: "run" | "predict",
  document: vscode.TextDocument,
): Promise<void> {
  const program = await server.takeSnapshot(document);
  if (!program) return;
  const outputEmitter = new vscode.EventEmitter<string>();
  const writeText = (text: string): void => outputEmitter.fire(text.replaceAll("\n", "\r\n"));
  let child: ChildProcess | undefined;
  const open = (): void => {
    child = binary.spawnCommand(command, program, [], { CLICOLOR_FORCE: "1" });
    for (const stream of [child?.stdout, child?.stderr]) {
      // Pausing after each piece keeps a program that prints for ever from flooding the editor.
      stream?.on("data", (text: string) => {
        writeText(text);
        stream.pause();
        setTimeout(() => stream.resume(), text.length / 1000);
      });
    }
    child?.on("error", (error) => writeText(`${error.message}\n`));
    child?.on("close", (code) => writeText(`\x1b[2m[${code === null ? "stopped" : `exit code ${code}`}]\x1b[0m\n`));
  };
  const pty: vscode.Pseudoterminal = {
    onDidWrite: outputEmitter.event,
    open,
    close: () => child?.kill(),
    handleInput: (keys) => keys.includes(CTRL_C) && child?.kill("SIGINT"),
  };
  closeTerminal();
  previousTerminal = vscode.window.createTerminal({ name: `${command} ${program.name}`, pty });
  previousTerminal.show(true);
}
