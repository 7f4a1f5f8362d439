// The script of the quiz's panel. A program's text only ever becomes a text node.

/// <reference lib="dom" />

import type { Grade, Question, QuizAction, QuizUpdate } from "./messages";

declare function acquireVsCodeApi(): { postMessage(action: QuizAction): void };

const extension = acquireVsCodeApi();

/** What the panel shows. */
interface QuizState {
  question?: Question;
  /** The answer so far, as indices into the question's lines. */
  chosenIndices: number[];
  isSubmitted: boolean;
  grade?: Grade;
  error?: string;
  /** Whether the document differs from the text of the question. */
  isEdited: boolean;
}

let state: QuizState = { chosenIndices: [], isSubmitted: false, isEdited: false };

function createElement(tag: string, className: string, ...children: (Node | string)[]): HTMLElement {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function createButton(className: string, label: string, onClick: () => void): HTMLElement {
  const button = createElement("button", className, label);
  button.addEventListener("click", onClick);
  return button;
}

function updateState(changes: Partial<QuizState>): void {
  state = { ...state, ...changes };
  document.body.replaceChildren(createElement("main", "", ...renderQuiz()));
  // Rendering replaces the focused button, so the keyboard continues from the likeliest next one.
  if (document.hasFocus()) document.querySelector<HTMLElement>(".choice, .primary")?.focus({ preventScroll: true });
}

function submitAnswer({ lines }: Question): void {
  extension.postMessage({ type: "answer", lines: state.chosenIndices.map((index) => lines[index] ?? "") });
  updateState({ isSubmitted: true });
}

const restartQuiz = (): void => extension.postMessage({ type: "start" });

/** Renders backticks in `text` as code. Text in double quotes is the program's output, and stays as it is. */
function renderParagraph(text: string): HTMLElement {
  const parts = text.split(/("[^"]*"|`[^`]+`)/).map((part, index) => {
    return index % 2 === 1 && part.startsWith("`") ? createElement("code", "", part.slice(1, -1)) : part;
  });
  return createElement("p", "", ...parts);
}

function renderAnswer({ lines }: Question): HTMLElement {
  const items = state.chosenIndices.map((lineIndex, position) => {
    const isFirstWrong = state.grade?.first_wrong === position + 1;
    const marker = isFirstWrong ? [createElement("span", "marker", "first difference")] : [];
    return createElement(
      "li",
      isFirstWrong ? "wrong" : "",
      createElement("samp", "", lines[lineIndex] ?? ""),
      ...marker,
    );
  });
  const hasMoreLines = !state.isSubmitted && items.length < lines.length;
  if (hasMoreLines) items.push(createElement("li", "next", "choose below"));
  return createElement("ol", "answer", ...items);
}

function renderChoices(question: Question): HTMLElement[] {
  const { chosenIndices } = state;
  const choices = question.lines.flatMap((line, index) => {
    if (chosenIndices.includes(index)) return [];
    return [createButton("choice", line || " ", () => updateState({ chosenIndices: [...chosenIndices, index] }))];
  });
  const actions = [];
  if (choices.length === 0 || question.spare_lines) {
    actions.push(createButton("primary", "Check", () => submitAnswer(question)));
  }
  if (chosenIndices.length > 0) {
    actions.push(createButton("link", "Undo", () => updateState({ chosenIndices: chosenIndices.slice(0, -1) })));
  }
  return [createElement("div", "choices", ...choices), createElement("div", "actions", ...actions)];
}

function renderGrade({ correct, explanation }: Grade): HTMLElement[] {
  const summary = correct === null ? "Not marked." : correct ? "Correct." : "Not quite.";
  const paragraphs = explanation
    .replace(/^(Right|Not quite|Not marked)\./, "")
    .trim()
    .split("\n")
    .filter(Boolean);
  const feedback = createElement("section", correct ? "feedback right" : "feedback", createElement("h2", "", summary));
  feedback.setAttribute("role", "status");
  feedback.append(...paragraphs.map(renderParagraph));
  const actions = [
    createButton(correct ? "secondary" : "primary", "Try again", restartQuiz),
    createButton(correct ? "primary" : "secondary", "Step through", () =>
      extension.postMessage({ type: "stepThrough" }),
    ),
  ];
  return [feedback, createElement("div", "actions", ...actions)];
}

function renderQuiz(): HTMLElement[] {
  const { question, grade, error } = state;
  if (error !== undefined) {
    const heading = createElement("h1", "", "This program cannot be a quiz");
    return [heading, createElement("pre", "", error), createButton("primary", "Try again", restartQuiz)];
  }
  if (!question) return [];
  const spareNotice = question.spare_lines ? " Some of them may never print." : "";
  const elements = [
    createElement("h1", "", `What does it print on ${question.runtime}?`),
    createElement("p", "instructions", `Choose the lines in order.${spareNotice}`),
  ];
  if (state.isEdited) {
    const notice = "You edited the program. This quiz is about the text before the edit. ";
    elements.push(createElement("p", "notice", notice, createButton("secondary", "Use the new text", restartQuiz)));
  }
  elements.push(renderAnswer(question));
  if (grade) elements.push(...renderGrade(grade));
  else if (!state.isSubmitted) elements.push(...renderChoices(question));
  return elements;
}

window.addEventListener("message", ({ data: update }: MessageEvent<QuizUpdate>) => {
  if (update.type === "question") {
    state = { chosenIndices: [], isSubmitted: false, isEdited: false };
    updateState({ question: update.question });
  } else if (update.type === "grade") {
    updateState({ grade: update.grade });
  } else if (update.type === "error") {
    updateState({ error: update.message });
  } else {
    updateState({ isEdited: update.isEdited });
  }
});
restartQuiz();
