// "Quiz me": in a panel beside the program, the user puts its lines in order, and loopdsl grades the answer.

import * as vscode from "vscode";

import type { Binary } from "./binary";
import type { ProgramSnapshot } from "./documents";
import { createProgramPanel } from "./panels";
import type { Server } from "./server";
import { closeStepPanel } from "./step-panel";
import { closeTerminal } from "./terminal";
import type { Grade, Question, QuizAction, QuizUpdate } from "./webview/messages";

let activeQuiz: Quiz | undefined;

/** One panel, with the text that its current question is about. */
class Quiz {
  readonly panel: vscode.WebviewPanel;
  private program?: ProgramSnapshot;
  /** Stops the work for the current question, when another is asked or the panel closes. */
  private abortController = new AbortController();

  constructor(
    private readonly binary: Binary,
    private readonly server: Server,
    readonly document: vscode.TextDocument,
  ) {
    const resources = vscode.Uri.joinPath(vscode.Uri.file(__dirname), "webview");
    this.panel = createProgramPanel("loopdsl.quiz", "Quiz", document, [resources]);
    const listeners = vscode.Disposable.from(
      this.panel.webview.onDidReceiveMessage((action: QuizAction) => this.handleAction(action)),
      vscode.workspace.onDidChangeTextDocument((event) => event.document === document && this.reportEdit()),
    );
    this.panel.onDidDispose(() => {
      listeners.dispose();
      this.abortController.abort();
      activeQuiz = undefined;
      void server.setQuestionOpen(false);
    });
    this.panel.webview.html = renderPage(this.panel.webview, resources);
  }

  private async handleAction(action: QuizAction): Promise<void> {
    if (action.type === "start") await this.askQuestion();
    else if (action.type === "answer") await this.gradeAnswer(action.lines);
    else await vscode.commands.executeCommand("loopdsl.stepThrough", this.document.uri);
  }

  /** Asks about the document's current text, after removing everything that shows its output. */
  private async askQuestion(): Promise<void> {
    this.abortController.abort();
    const { signal } = (this.abortController = new AbortController());
    closeTerminal();
    closeStepPanel(this.document);
    await this.server.setQuestionOpen(true);
    const program = await this.server.takeSnapshot(this.document);
    if (!program || signal.aborted) return;
    this.program = program;
    const question = await this.runQuizCommand<Question>(program, "--question");
    if (!question) return;
    this.sendUpdate({ type: "question", question });
    this.reportEdit();
  }

  private async gradeAnswer(lines: string[]): Promise<void> {
    const grade = this.program && (await this.runQuizCommand<Grade>(this.program, `--answer=${lines.join("\n")}`));
    if (!grade) return;
    this.sendUpdate({ type: "grade", grade });
    await this.server.setQuestionOpen(false);
  }

  /** Runs `loopdsl quiz` with `flag`. If that fails, the panel shows the reason. */
  private async runQuizCommand<T>(program: ProgramSnapshot, flag: string): Promise<T | undefined> {
    const result = await this.binary.runCommand("quiz", program, [flag, "--json"], this.abortController.signal);
    if (!result) return undefined;
    if (result.stdout) return JSON.parse(result.stdout) as T;
    this.sendUpdate({ type: "error", message: result.stderr });
    await this.server.setQuestionOpen(false);
    return undefined;
  }

  private reportEdit(): void {
    if (this.program) this.sendUpdate({ type: "edited", isEdited: this.document.getText() !== this.program.text });
  }

  private sendUpdate(update: QuizUpdate): void {
    void this.panel.webview.postMessage(update);
  }
}

function renderPage(webview: vscode.Webview, resources: vscode.Uri): string {
  const locate = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(resources, name)).toString();
  const policy = `default-src 'none'; script-src ${webview.cspSource}; style-src ${webview.cspSource}`;
  return `<!doctype html><html lang="en"><meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" href="${locate("quiz.css")}"><script defer src="${locate("quiz.js")}"></script><body>`;
}

/** Opens a quiz on `document`, or shows the one that it has. There is one quiz at a time. */
export function openQuiz(binary: Binary, server: Server, document: vscode.TextDocument): void {
  if (activeQuiz?.document === document) return activeQuiz.panel.reveal();
  activeQuiz?.panel.dispose();
  activeQuiz = new Quiz(binary, server, document);
}
