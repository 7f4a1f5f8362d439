// The three services. Each has its own Worker, so that a long search delays neither a hover nor the quiz.

import type { CoreDocument, EditorMethods, OrdersMethods, Program, QuizRequest, QuizState } from "./protocol";
import { WorkerClient } from "./worker-client";

const HOUR_MS = 3_600_000;
/** A whole hour, as on the command line. It is fixed while the page is open, so that all services agree. */
const START_DATE_MS = Math.floor(Date.now() / HOUR_MS) * HOUR_MS;

const editorClient = new WorkerClient();
const ordersClient = new WorkerClient();
const quizClient = new WorkerClient();

export function createDocument(program: Program): CoreDocument {
  // JSON with a lone surrogate is not UTF-8. Its replacement has the same length in UTF-16.
  const text = program.text.replace(/\p{Surrogate}/gu, "\ufffd");
  return { text, language: program.language, runtime: program.runtime, startDateMs: START_DATE_MS };
}

export function callEditorService<Method extends keyof EditorMethods>(
  program: Program,
  method: Method,
  parameters: EditorMethods[Method][0],
  signal?: AbortSignal,
): Promise<EditorMethods[Method][1]> {
  const request = { service: "editor", document: createDocument(program), request: { method, ...parameters } } as const;
  return editorClient.sendRequest(request, signal) as Promise<EditorMethods[Method][1]>;
}

export function callOrdersService<Method extends keyof OrdersMethods>(
  program: Program,
  method: Method,
  parameters: OrdersMethods[Method][0],
  signal?: AbortSignal,
): Promise<OrdersMethods[Method][1]> {
  const request = { service: "orders", document: createDocument(program), request: { method, ...parameters } } as const;
  return ordersClient.sendRequest(request, signal) as Promise<OrdersMethods[Method][1]>;
}

export function callQuizService(request: QuizRequest, progress: string | null, signal?: AbortSignal) {
  return quizClient.sendRequest({ service: "quiz", progress, request }, signal) as Promise<QuizState>;
}
