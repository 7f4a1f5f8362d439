// The messages between the quiz's panel and the extension.

/** The output of `loopdsl quiz --question --json`. */
export interface Question {
  runtime: string;
  lines: string[];
  /** Whether a right answer may leave some lines out. */
  spare_lines: boolean;
}

/** The output of `loopdsl quiz --answer --json`. */
export interface Grade {
  /** Null if the answer could not be graded. */
  correct: boolean | null;
  /** The position of the first wrong line, counted from 1. */
  first_wrong: number | null;
  explanation: string;
}

/** What the extension sends to the panel. */
export type QuizUpdate =
  | { type: "question"; question: Question }
  | { type: "grade"; grade: Grade }
  | { type: "error"; message: string }
  | { type: "edited"; isEdited: boolean };

/** What the panel sends to the extension. */
export type QuizAction = { type: "start" } | { type: "answer"; lines: string[] } | { type: "stepThrough" };
