// The runtime in the status bar, and choosing another.

import * as vscode from "vscode";

import { contributes } from "../package.json";
import { LANGUAGES } from "./documents";
import { getActiveDocument, onDidChangeActivePanel } from "./panels";
import type { Server } from "./server";

const RUNTIMES = contributes.configuration.properties["loopdsl.runtime"].enum;

export function registerStatusBarItem(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("loopdsl.runtime", vscode.StatusBarAlignment.Right, 100);
  item.name = "loopdsl runtime";
  item.command = "loopdsl.chooseRuntime";
  item.tooltip = "Choose the runtime that loopdsl models";
  let latestUpdateId = 0;
  const refreshItem = async (updateId: number): Promise<void> => {
    const document = getActiveDocument();
    // The request fails if the server stops meanwhile, and the next server triggers another update.
    const program =
      document && server.isAnalysed(document) ? await server.takeSnapshot(document).catch(() => undefined) : undefined;
    if (updateId !== latestUpdateId) return;
    if (!program) return item.hide();
    item.text = `$(sync) ${program.runtime}${server.areHintsHidden ? " $(eye-closed)" : ""}`;
    item.show();
  };
  const scheduleRefresh = (): void => void refreshItem(++latestUpdateId);
  scheduleRefresh();
  return vscode.Disposable.from(
    item,
    server.onDidChange(scheduleRefresh),
    onDidChangeActivePanel(scheduleRefresh),
    vscode.window.onDidChangeActiveTextEditor(scheduleRefresh),
    vscode.workspace.onDidOpenTextDocument(scheduleRefresh),
    vscode.workspace.onDidChangeTextDocument((event) => {
      if (event.document === getActiveDocument()) scheduleRefresh();
    }),
  );
}

/** Changes the document's `@runtime` line if it has one, and otherwise the setting. */
export async function chooseRuntime(server: Server): Promise<void> {
  const activeDocument = getActiveDocument();
  const document = activeDocument && LANGUAGES.includes(activeDocument.languageId) ? activeDocument : undefined;
  const currentProgram = document && (await server.takeSnapshot(document));
  const setting = vscode.workspace.getConfiguration("loopdsl").get<string>("runtime");
  const items = RUNTIMES.map((label) => ({
    label,
    description: label === (currentProgram?.runtime ?? setting) ? "current" : "",
  }));
  const choice = await vscode.window.showQuickPick(items, { title: "The runtime to model" });
  if (!choice) return;
  // The text may have changed while the list was open.
  const ranges = (document && (await server.takeSnapshot(document)))?.runtimeRanges ?? [];
  if (document && ranges.length > 0) {
    const edit = new vscode.WorkspaceEdit();
    for (const range of ranges) edit.replace(document.uri, range, choice.label);
    await vscode.workspace.applyEdit(edit);
  } else {
    const settings = vscode.workspace.getConfiguration("loopdsl");
    await settings.update("runtime", choice.label, settings.inspect("runtime")?.workspaceValue === undefined);
  }
}
