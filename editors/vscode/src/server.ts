// The language client. It starts with the first document that needs it.

import * as vscode from "vscode";
import { LanguageClient, type Range } from "vscode-languageclient/node";

import type { Binary } from "./binary";
import { LANGUAGES, getFileName, type ProgramSnapshot } from "./documents";

/** The result of the `loopdsl/runConfiguration` request. */
type RunConfiguration = Pick<ProgramSnapshot, "language" | "runtime" | "path"> & { runtimeRanges: Range[] };

/** The connection to the language server, and the state that the server reports. */
export class Server implements vscode.Disposable {
  private client?: Promise<LanguageClient | undefined>;
  private readonly outputChannel = vscode.window.createOutputChannel("loopdsl", { log: true });
  /** The JavaScript and TypeScript documents that the server analyses. */
  private readonly activeUris = new Set<string>();
  private readonly changeEmitter = new vscode.EventEmitter<void>();
  private readonly startEmitter = new vscode.EventEmitter<void>();
  private isHiddenByUser = false;
  private isQuestionOpen = false;
  /** Fires when a server has started, and so knows of no earlier choice. */
  readonly onDidStart = this.startEmitter.event;
  readonly onDidChange = this.changeEmitter.event;

  private readonly closeListener = vscode.workspace.onDidCloseTextDocument((document) => {
    this.activeUris.delete(document.uri.toString());
  });

  constructor(private readonly binary: Binary) {}

  get areHintsHidden(): boolean {
    return this.isHiddenByUser || this.isQuestionOpen;
  }

  /** Whether the server gives hints for `document`. */
  isAnalysed(document: vscode.TextDocument): boolean {
    return document.languageId === "loop" || this.activeUris.has(document.uri.toString());
  }

  start(): Promise<LanguageClient | undefined> {
    return (this.client ??= this.launchClient());
  }

  /** Starts the server for a user's command. After a failed start it tries again, which shows the reason again. */
  async startOrRetry(): Promise<void> {
    if (this.client && !(await this.client)) await this.stop();
    await this.start();
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    this.activeUris.clear();
    // A server that has already died cannot be asked to stop.
    await (await client)?.dispose().catch(() => undefined);
  }

  async sendSettings(): Promise<void> {
    const settings = { ...vscode.workspace.getConfiguration("loopdsl") };
    await (await this.client)?.sendNotification("workspace/didChangeConfiguration", { settings });
    this.changeEmitter.fire();
  }

  /** Reads the text of `document` now, and asks the server how it runs. Undefined if the server cannot start. */
  async takeSnapshot(document: vscode.TextDocument): Promise<ProgramSnapshot | undefined> {
    const { languageId, version } = document;
    const text = document.getText();
    const client = await this.start();
    if (!client) return undefined;
    const textDocument = { uri: client.code2ProtocolConverter.asUri(document.uri), languageId, version, text };
    const configuration = await client.sendRequest<RunConfiguration>("loopdsl/runConfiguration", { textDocument });
    const runtimeRanges = configuration.runtimeRanges.map((range) => client.protocol2CodeConverter.asRange(range));
    return { ...configuration, runtimeRanges, name: getFileName(document), text };
  }

  /** Hides the hints until the user shows them again, or shows them. */
  async toggleHints(): Promise<void> {
    this.isHiddenByUser = !this.areHintsHidden;
    this.isQuestionOpen = false;
    await this.sendHintVisibility();
  }

  /** Hides the hints while a quiz waits for an answer. */
  async setQuestionOpen(isOpen: boolean): Promise<void> {
    this.isQuestionOpen = isOpen;
    await this.sendHintVisibility();
  }

  /** Starts or stops the analysis of a JavaScript or TypeScript `document`. */
  async setFileEnabled(document: vscode.TextDocument, isEnabled: boolean): Promise<void> {
    await this.executeCommand("loopdsl.server.toggleFile", document.uri.toString(), isEnabled);
  }

  dispose(): void {
    this.outputChannel.dispose();
    this.changeEmitter.dispose();
    this.startEmitter.dispose();
    this.closeListener.dispose();
  }

  private async sendHintVisibility(): Promise<void> {
    this.changeEmitter.fire();
    await this.executeCommand("loopdsl.server.toggleHints", this.areHintsHidden);
  }

  private async executeCommand(command: string, ...commandArguments: unknown[]): Promise<void> {
    await (await this.start())?.sendRequest("workspace/executeCommand", { command, arguments: commandArguments });
  }

  private async launchClient(): Promise<LanguageClient | undefined> {
    const command = this.binary.findExecutable();
    if (!command) return undefined;
    const client = new LanguageClient(
      "loopdsl",
      { command, args: ["lsp"] },
      {
        documentSelector: LANGUAGES.flatMap((language) =>
          language === "loop" ? [{ language }] : ["file", "untitled"].map((scheme) => ({ language, scheme })),
        ),
        outputChannel: this.outputChannel,
        initializationOptions: () => ({
          ...vscode.workspace.getConfiguration("loopdsl"),
          hidden: this.areHintsHidden,
          sharesJavaScript: true,
        }),
      },
    );
    client.onNotification("loopdsl/active", ({ uri, active }: { uri: string; active: boolean }) => {
      this.activeUris[active ? "add" : "delete"](vscode.Uri.parse(uri).toString());
      this.changeEmitter.fire();
    });
    // The client shows the reason itself if it cannot start.
    return client.start().then(
      () => {
        this.changeEmitter.fire();
        this.startEmitter.fire();
        return client;
      },
      () => undefined,
    );
  }
}
