// "Step through": the page of `loopdsl view` beside the editor, kept up to date as the user types.

import * as vscode from "vscode";

import type { Binary } from "./binary";
import { createProgramPanel } from "./panels";
import type { Server } from "./server";

/** What the page posts at each step. Lines and columns count from 1. */
interface SelectMessage {
  type: "select";
  /** From the document's folder. */
  file: string;
  isMain: boolean;
  line: number;
  column: number;
  endLine: number;
  endColumn: number;
}

const DEBOUNCE_DELAY_MS = 200;

const panelsByDocument = new Map<vscode.TextDocument, vscode.WebviewPanel>();

function renderErrorPage(text: string): string {
  const escaped = text.replace(/[&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  return `<!doctype html><meta http-equiv="Content-Security-Policy" content="default-src 'none'"><pre>${escaped}</pre>`;
}

function selectSourceRange(document: vscode.TextDocument, message: SelectMessage): void {
  const importedUri = vscode.Uri.joinPath(document.uri, "..", message.file).toString();
  const isTargetDocument = (candidate: vscode.TextDocument): boolean =>
    message.isMain ? candidate === document : candidate.uri.toString() === importedUri;
  for (const editor of vscode.window.visibleTextEditors.filter((editor) => isTargetDocument(editor.document))) {
    // The page also posts when an edit reloads it, and must not take the cursor from under the user's typing.
    if (editor === vscode.window.activeTextEditor) continue;
    editor.selection = new vscode.Selection(
      message.line - 1,
      message.column - 1,
      message.endLine - 1,
      message.endColumn - 1,
    );
    editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }
}

export function closeStepPanel(document: vscode.TextDocument): void {
  panelsByDocument.get(document)?.dispose();
}

/** Opens the page of `document` beside it, or shows the one that is open. */
export function openStepPanel(binary: Binary, server: Server, document: vscode.TextDocument): void {
  const existingPanel = panelsByDocument.get(document);
  if (existingPanel) return existingPanel.reveal();
  const panel = createProgramPanel("loopdsl.steps", "Steps", document);
  panelsByDocument.set(document, panel);

  let abortController = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  const cancelRender = (): void => {
    clearTimeout(timer);
    abortController.abort();
  };
  const renderPage = async (): Promise<void> => {
    abortController = new AbortController();
    const { signal } = abortController;
    const program = await server.takeSnapshot(document);
    if (!program || signal.aborted) return;
    const titleFlags = program.path === null ? [`--title=${program.name}`] : [];
    const result = await binary.runCommand("view", program, [...titleFlags, "--confine", "-o", "-"], signal);
    if (result) panel.webview.html = result.exitCode === 0 ? result.stdout : renderErrorPage(result.stderr);
  };
  const scheduleRender = (): void => {
    cancelRender();
    timer = setTimeout(() => void renderPage(), DEBOUNCE_DELAY_MS);
  };
  const listeners = vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(
      (event) => event.document === document && event.contentChanges.length > 0 && scheduleRender(),
    ),
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration("loopdsl.runtime") && scheduleRender(),
    ),
    panel.webview.onDidReceiveMessage(
      (message: SelectMessage) => message.type === "select" && selectSourceRange(document, message),
    ),
  );
  panel.onDidDispose(() => {
    cancelRender();
    listeners.dispose();
    panelsByDocument.delete(document);
  });
  void renderPage();
}
