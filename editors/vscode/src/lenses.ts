// The actions above a program.

import * as vscode from "vscode";

import { LANGUAGES } from "./documents";
import type { Server } from "./server";

const ACTIONS = [
  { title: "Run", command: "loopdsl.run", tooltip: "Run it once, on a real loop" },
  { title: "Predict", command: "loopdsl.predict", tooltip: "List every order that it can print" },
  { title: "Step through", command: "loopdsl.stepThrough", tooltip: "Watch the queues, one step at a time" },
  { title: "Quiz me", command: "loopdsl.quiz", tooltip: "Guess the order, with the hints hidden" },
];

export function registerCodeLenses(server: Server): vscode.Disposable {
  const changeEmitter = new vscode.EventEmitter<void>();
  const provideCodeLenses = (document: vscode.TextDocument): vscode.CodeLens[] => {
    if (!server.isAnalysed(document) || !vscode.workspace.getConfiguration("loopdsl").get("codeLens")) return [];
    const firstLineRange = new vscode.Range(0, 0, 0, 0);
    return ACTIONS.map((action) => new vscode.CodeLens(firstLineRange, { ...action, arguments: [document.uri] }));
  };
  return vscode.Disposable.from(
    changeEmitter,
    server.onDidChange(() => changeEmitter.fire()),
    vscode.workspace.onDidChangeConfiguration(() => changeEmitter.fire()),
    vscode.languages.registerCodeLensProvider(LANGUAGES, {
      provideCodeLenses,
      onDidChangeCodeLenses: changeEmitter.event,
    }),
  );
}
