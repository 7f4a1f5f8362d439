// What the extension needs to know about a document.

import * as path from "node:path";
import type * as vscode from "vscode";

export const LANGUAGES = ["loop", "javascript", "typescript"];

/** A line comment that starts with a tag. Hyphenated tags, such as `@ts-ignore`, belong to other tools. */
const TAGGED_COMMENT = /\/\/\s*@\w+(?![\w-])/;

/** A document's text at one moment, with the server's decision on how that text runs. */
export interface ProgramSnapshot {
  name: string;
  text: string;
  /** The value for `--lang`. */
  language: string;
  /** The value for `--runtime`. */
  runtime: string;
  /** The value for `--path`, or null for a document that is not a file. */
  path: string | null;
  /** The value of each `@runtime` directive in `text`. Empty if `runtime` comes from the setting. */
  runtimeRanges: vscode.Range[];
}

/** Whether it is worth starting the server, which alone decides what is a directive. */
export function mayNeedServer(document: vscode.TextDocument): boolean {
  return (
    document.languageId === "loop" ||
    (LANGUAGES.includes(document.languageId) && TAGGED_COMMENT.test(document.getText()))
  );
}

export function getFileName(document: vscode.TextDocument): string {
  return path.posix.basename(document.uri.path);
}
