import * as vscode from "vscode";

import { Binary } from "./binary";
import { mayNeedServer } from "./documents";
import { FileChoices, assignLanguage } from "./file-choices";
import { registerCodeLenses } from "./lenses";
import { getActiveDocument } from "./panels";
import { openQuiz } from "./quiz";
import { Server } from "./server";
import { chooseRuntime, registerStatusBarItem } from "./status-bar";
import { openStepPanel } from "./step-panel";
import { runInTerminal } from "./terminal";

let activeServer: Server | undefined;

type DocumentAction = (document: vscode.TextDocument) => unknown;

/** A command on the document that a lens names, or else on the active one. */
function registerDocumentCommand(name: string, action: DocumentAction): vscode.Disposable {
  return vscode.commands.registerCommand(name, async (uri?: vscode.Uri) => {
    const document = uri ? await vscode.workspace.openTextDocument(uri) : getActiveDocument();
    await (document ? action(document) : vscode.window.showInformationMessage("Open a program first."));
  });
}

export function activate(context: vscode.ExtensionContext): void {
  const binary = new Binary(context.extensionPath);
  const server = (activeServer = new Server(binary));
  const fileChoices = new FileChoices(context.workspaceState, server);
  // An ordinary JavaScript project never starts the server.
  const startServerIfNeeded = (document: vscode.TextDocument): void => {
    if (mayNeedServer(document)) void server.start();
  };
  const restartServer = async (): Promise<void> => {
    await server.stop();
    vscode.workspace.textDocuments.forEach(startServerIfNeeded);
  };
  /** A command that runs a document's program. */
  const registerProgramCommand = (name: string, action: DocumentAction): vscode.Disposable =>
    registerDocumentCommand(name, async (document) => {
      await server.startOrRetry();
      await action(await assignLanguage(server, document));
    });
  context.subscriptions.push(
    server,
    fileChoices,
    registerStatusBarItem(server),
    registerCodeLenses(server),
    registerProgramCommand("loopdsl.run", (document) => runInTerminal(binary, server, "run", document)),
    registerProgramCommand("loopdsl.predict", (document) => runInTerminal(binary, server, "predict", document)),
    registerProgramCommand("loopdsl.quiz", (document) => openQuiz(binary, server, document)),
    registerProgramCommand("loopdsl.stepThrough", (document) => openStepPanel(binary, server, document)),
    registerDocumentCommand("loopdsl.toggleFile", (document) => fileChoices.toggleHints(document)),
    vscode.commands.registerCommand("loopdsl.toggleHints", () => server.toggleHints()),
    vscode.commands.registerCommand("loopdsl.chooseRuntime", () => chooseRuntime(server)),
    vscode.commands.registerCommand("loopdsl.restart", restartServer),
    vscode.workspace.onDidOpenTextDocument(startServerIfNeeded),
    vscode.workspace.onDidChangeTextDocument((event) => startServerIfNeeded(event.document)),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration("loopdsl.serverPath")) await restartServer();
      else if (event.affectsConfiguration("loopdsl")) await server.sendSettings();
    }),
  );
  vscode.workspace.textDocuments.forEach(startServerIfNeeded);
}

export async function deactivate(): Promise<void> {
  await activeServer?.stop();
}
