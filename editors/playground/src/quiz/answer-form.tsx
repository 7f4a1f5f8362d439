// Puts a question's lines in order, and shows the feedback.

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Sentence } from "../components";
import type { QuizState } from "../core/protocol";
import type { Quiz } from "./use-quiz";

interface AnswerFormProps {
  quiz: Quiz;
  state: QuizState;
  /** The actions to offer once the question is finished. */
  children: ComponentChildren;
}

export function AnswerForm({ quiz, state, children }: AnswerFormProps) {
  /** The answer, as indices into `state.lines`. */
  const [answer, setAnswer] = useState<number[]>([]);
  const [gradedAnswer, setGradedAnswer] = useState<number[]>();
  const form = useRef<HTMLDivElement>(null);
  const remainingIndices = [...state.lines.keys()].filter((index) => !answer.includes(index));
  const isSolved = state.feedback[0]?.style === "Success";
  const wrongPosition = answer === gradedAnswer && !quiz.isPending ? state.firstWrongIndex : null;

  // A button that has moved or gone takes the focus with it, so the focus goes to the next useful control.
  useLayoutEffect(() => {
    if (document.activeElement !== document.body || (answer.length === 0 && !state.isFinished)) return;
    form.current!.querySelector<HTMLElement>(".line-pool button, .actions .primary")?.focus({ preventScroll: true });
  }, [answer, state.isFinished]);

  function submitAnswer(): void {
    setGradedAnswer(answer);
    quiz.sendRequest({ method: "submitAnswer", lines: answer.map((index) => state.lines[index]) });
  }

  return (
    <div class="answer-form" ref={form}>
      <h2 class="headline">
        <b>In what order do these lines print?</b> {state.hasOptionalLines && "Not all of them have to."}
      </h2>
      {!state.isFinished && (
        <div class="line-pool" role="group" aria-label="Lines to place">
          {remainingIndices.map((index) => (
            <button key={index} onClick={() => setAnswer([...answer, index])}>
              {state.lines[index]}
            </button>
          ))}
        </div>
      )}
      {(isSolved || !state.isFinished) && (
        <section class={`order ${isSolved ? "solved" : ""}`}>
          <header>
            <h3>Your answer</h3>
            {!state.isFinished && <span>Choose a line to add it, or to take it back</span>}
          </header>
          <ol>
            {answer.map((index, position) => (
              <li key={index} class={position === wrongPosition ? "wrong" : ""}>
                <button
                  class="line"
                  aria-disabled={state.isFinished}
                  onClick={() => state.isFinished || setAnswer(answer.toSpliced(position, 1))}
                >
                  {state.lines[index]}
                </button>
              </li>
            ))}
          </ol>
        </section>
      )}
      {state.isFinished ? (
        <div class="actions" key="finished">
          {children}
        </div>
      ) : (
        <div class="actions" key="unfinished">
          <button
            class="button primary"
            disabled={answer.length === 0 && !state.hasOptionalLines}
            onClick={submitAnswer}
          >
            Check
          </button>
          <button class="button" onClick={() => setAnswer([])}>
            Clear
          </button>
          <button class="button" onClick={() => quiz.sendRequest({ method: "revealHint" })}>
            {state.hasMoreHints ? "Hint" : "Show the answer"}
          </button>
        </div>
      )}
      <div class="feedback" role="status">
        {state.feedback.map(({ style, label, text }) => (
          <p class={style.toLowerCase()}>
            {label && <b>{label} </b>}
            <Sentence text={text} />
          </p>
        ))}
      </div>
    </div>
  );
}
