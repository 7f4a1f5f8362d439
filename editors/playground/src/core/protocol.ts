// The requests and results of the WebAssembly module. `src/wasm/` in the crate implements them.

/** A program as the user edits it and a link holds it. */
export interface Program {
  text: string;
  /** The file extension of its language. */
  language: string;
  /** `null` leaves the runtime to the program's directive or names. */
  runtime: string | null;
}

export interface CoreDocument extends Program {
  startDateMs: number;
  /** The location of the text among `files`. */
  path?: string;
  files?: Record<string, string>;
}

export interface Catalog {
  version: string;
  runtimes: string[];
  languages: string[];
  keywords: string[];
  maxSourceBytes: number;
}

/** A range of UTF-8 bytes. */
export interface Span {
  start: number;
  end: number;
}

export interface Diagnostic {
  severity: "Error" | "Warning" | "Note";
  message: string;
  span: Span;
  help: string | null;
  fix: { title: string; edits: [Span, string][] } | null;
}

export interface Hint {
  offset: number;
  kind: "Order" | "Phase" | "Truncation";
  label: string;
}

export interface Report {
  errors: Diagnostic[];
  /** These may reveal the order. */
  run_diagnostics: Diagnostic[];
  hints: Hint[];
}

export interface Completion {
  label: string;
  kind: "Primitive" | "Keyword" | "Function" | "Variable" | "Property" | "Constant";
  snippet: string | null;
  detail: string | null;
  help: string | null;
}

/** One order, as `loopdsl predict --json` prints it. */
export interface Order {
  stdout: string[];
  stderr: string[];
  streams?: ("stdout" | "stderr")[];
  exit_code: number | null;
}

/** The output of `loopdsl predict --json`. */
export interface Prediction {
  runtime: string;
  module: boolean;
  complete: boolean;
  orders: Order[];
  remarks?: string[];
}

export interface PredictionSummary {
  prediction: Prediction;
  /** The condition under which each order happens. */
  orderLabels: string[];
  /** The condition under which there is no other order, as a clause. */
  margin: string;
  isCutShort: boolean;
  samplingNotes: string[];
}

interface SourcePosition {
  line: number;
}

/** The output of `loopdsl why --json`. */
export interface WhyReport {
  notes: string[];
  lines: { text: string; reason: string }[];
  races: { summary: string; reason: string; positions: SourcePosition[] }[];
  explanations: { order: number; summary: string; reason: string; citations: SourcePosition[]; steps: string[] }[];
  conclusions: string[];
}

export interface RuntimeComparison {
  groups: { runtimes: string[]; changes: string[]; prediction: Prediction; orderLabels: string[] }[];
  refused: { runtime: string; reason: string | null }[];
}

export interface Paragraph {
  style: "Success" | "Error" | "Notice" | "Explanation" | "Detail";
  label: string;
  text: string;
}

export interface Chapter {
  stats: {
    topic: string;
    title: string;
    puzzles: number;
    solved: number;
    practice_asked: number;
    practice_right: number;
  };
  puzzles: { id: string; isSolved: boolean }[];
}

export interface QuizState {
  puzzleId: string | null;
  heading: string;
  runtimeLabel: string;
  /** The listing, which has no directive that reveals the answer. */
  program: Program;
  /** The number by which explanations refer to each line of the listing. */
  lineNumbers: number[];
  isTranslatable: boolean;
  /** The lines to put in order, shuffled. */
  lines: string[];
  hasOptionalLines: boolean;
  hasMoreHints: boolean;
  isFinished: boolean;
  firstWrongIndex: number | null;
  feedback: Paragraph[];
  chapters: Chapter[];
  misconceptions: string[];
  /** The text to store, in the format of the command line's `progress.json`. */
  progress: string | null;
  storeError: string | null;
}

/** The parameters and the result of each method of the editor service. */
export interface EditorMethods {
  report: [object, Report];
  hover: [{ offset: number }, { span: Span; markdown: string } | null];
  complete: [{ offset: number }, Completion[]];
  extractProgram: [{ detectsLanguage: boolean }, { text: string; language: string; changes: string | null } | null];
  createListing: [object, { title: string; text: string }];
}

/** The parameters and the result of each method of the orders service. */
export interface OrdersMethods {
  predict: [object, PredictionSummary];
  explain: [{ lineNames: string[] }, WhyReport];
  compareRuntimes: [object, RuntimeComparison];
  renderPage: [{ orderIndex: number }, string];
  renderSlides: [{ orderIndex: number }, string[]];
}

export type QuizRequest =
  | { method: "openCourse"; puzzleId: string | null }
  | { method: "openPractice"; topic: string | null; seed: number }
  | { method: "openProgram"; document: CoreDocument }
  | { method: "openNext" }
  | { method: "submitAnswer"; lines: string[] }
  | { method: "revealHint" }
  | { method: "selectLanguage"; asJavascript: boolean }
  | { method: "validateProgress"; fileName: string };

export type CoreRequest =
  | { service: "catalog" }
  | { service: "editor" | "orders"; document: CoreDocument; request: { method: string } }
  | { service: "quiz"; progress: string | null; request: QuizRequest };

/** After an error with `isFatal`, the instance is unusable. */
export type CoreResponse = { result: unknown } | { error: string; isFatal?: boolean };

export interface WorkerMessage {
  module: WebAssembly.Module;
  request: CoreRequest;
}
