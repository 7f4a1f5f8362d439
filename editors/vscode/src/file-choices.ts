// The JavaScript documents whose hints the user turned on or off. The choice survives a restart, a rename and Save As.

import * as vscode from "vscode";

import { LANGUAGES } from "./documents";
import type { Server } from "./server";

/** The key in the workspace's state. Its value maps each URI to whether hints are on. */
const STORAGE_KEY = "hintChoices.v1";

/** Saving may format a text or add a final newline. */
const stripWhitespace = (document: vscode.TextDocument): string => document.getText().replace(/\s/g, "");

/** Gives a Plain Text `document` the language that the server detects in it, and returns the reopened document. */
export async function assignLanguage(server: Server, document: vscode.TextDocument): Promise<vscode.TextDocument> {
  const program = document.languageId === "plaintext" ? await server.takeSnapshot(document) : undefined;
  if (!program) return document;
  const languageId =
    program.language === "loop" ? "loop" : program.language.endsWith("ts") ? "typescript" : "javascript";
  return vscode.languages.setTextDocumentLanguage(document, languageId);
}

/** Stores the choices, and sends them to the server. */
export class FileChoices implements vscode.Disposable {
  private readonly listeners: vscode.Disposable;

  constructor(
    private readonly storage: vscode.Memento,
    private readonly server: Server,
  ) {
    this.listeners = vscode.Disposable.from(
      server.onDidStart(() => this.restoreChoices()),
      vscode.workspace.onDidOpenTextDocument((document) => this.sendChoice(document)),
      vscode.workspace.onDidSaveTextDocument((document) => this.inheritChoice(document)),
      vscode.workspace.onDidCloseTextDocument((document) => {
        // The next untitled document reuses the URI.
        if (document.isUntitled && document.isClosed) void this.storeChoice(document.uri, undefined);
      }),
      vscode.workspace.onDidRenameFiles(async ({ files }) => {
        for (const { oldUri, newUri } of files) await this.moveChoice(oldUri, newUri);
      }),
    );
    this.restoreChoices();
  }

  /** Turns the hints of `document` off if they are on, and otherwise on. */
  async toggleHints(document: vscode.TextDocument): Promise<void> {
    const isEnabled = !this.server.isAnalysed(document);
    const programDocument = await assignLanguage(this.server, document);
    if (programDocument.languageId === "loop") return;
    await this.storeChoice(programDocument.uri, isEnabled);
    await this.sendChoice(programDocument);
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private readChoices(): Record<string, boolean | undefined> {
    return this.storage.get(STORAGE_KEY, {});
  }

  private async storeChoice(uri: vscode.Uri, isEnabled: boolean | undefined): Promise<void> {
    if (this.readChoices()[uri.toString()] === isEnabled) return;
    await this.storage.update(STORAGE_KEY, { ...this.readChoices(), [uri.toString()]: isEnabled });
  }

  private restoreChoices(): void {
    for (const document of vscode.workspace.textDocuments) void this.sendChoice(document);
  }

  private async sendChoice(document: vscode.TextDocument): Promise<void> {
    const isEnabled = this.readChoices()[document.uri.toString()];
    if (isEnabled !== undefined && LANGUAGES.includes(document.languageId)) {
      await this.server.setFileEnabled(document, isEnabled);
    }
  }

  private async moveChoice(oldUri: vscode.Uri, newUri: vscode.Uri): Promise<void> {
    await this.storeChoice(newUri, this.readChoices()[oldUri.toString()]);
    await this.storeChoice(oldUri, undefined);
    this.restoreChoices();
  }

  /** VS Code has no event for Save As. It saves a new document while the original, with the same text, is still open. */
  private async inheritChoice(savedDocument: vscode.TextDocument): Promise<void> {
    const choices = this.readChoices();
    if (choices[savedDocument.uri.toString()] !== undefined) return;
    const isOriginal = (document: vscode.TextDocument): boolean =>
      choices[document.uri.toString()] === true && stripWhitespace(document) === stripWhitespace(savedDocument);
    if (!vscode.workspace.textDocuments.some(isOriginal)) return;
    await this.storeChoice(savedDocument.uri, true);
    await this.sendChoice(savedDocument);
  }
}
