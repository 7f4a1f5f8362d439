// The webview panels beside a program, and which program the user is working on.

import * as vscode from "vscode";

import { getFileName } from "./documents";

const documentsByPanel = new Map<vscode.WebviewPanel, vscode.TextDocument>();
const activationEmitter = new vscode.EventEmitter<void>();

/** Fires when a panel gains or loses the focus. */
export const onDidChangeActivePanel = activationEmitter.event;

/** Returns the document of the active panel, or else that of the active text editor. */
export function getActiveDocument(): vscode.TextDocument | undefined {
  for (const [panel, document] of documentsByPanel) {
    if (panel.active) return document;
  }
  return vscode.window.activeTextEditor?.document;
}

/** Opens a panel in the column after that of `document`, so that it never covers it. It closes with `document`. */
export function createProgramPanel(
  viewType: string,
  titlePrefix: string,
  document: vscode.TextDocument,
  localResourceRoots: vscode.Uri[] = [],
): vscode.WebviewPanel {
  const editor = vscode.window.visibleTextEditors.find((editor) => editor.document === document);
  const column = editor?.viewColumn === undefined ? vscode.ViewColumn.Beside : editor.viewColumn + 1;
  const options = { enableScripts: true, localResourceRoots, retainContextWhenHidden: true };
  const panel = vscode.window.createWebviewPanel(viewType, `${titlePrefix}: ${getFileName(document)}`, column, options);
  documentsByPanel.set(panel, document);
  const listeners = vscode.Disposable.from(
    panel.onDidChangeViewState(() => activationEmitter.fire()),
    vscode.workspace.onDidCloseTextDocument((closedDocument) => closedDocument === document && void panel.dispose()),
  );
  panel.onDidDispose(() => {
    listeners.dispose();
    documentsByPanel.delete(panel);
    activationEmitter.fire();
  });
  return panel;
}
