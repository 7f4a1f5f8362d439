// A question that cannot be edited: its listing, beside its answer.

import type { ComponentChildren } from "preact";
import { ResultView, Sentence } from "../components";
import { Listing } from "../editor/listing";
import { formatProgramFragment } from "../links";
import { AnswerForm } from "./answer-form";
import type { Quiz } from "./use-quiz";

interface QuestionPanelsProps {
  quiz: Quiz;
  /** Replaces the heading of the question. */
  heading?: string;
  /** Opens the next question, if there is one. */
  onNext?: () => void;
  /** Further controls for the toolbar of the answer. */
  children?: ComponentChildren;
}

export function QuestionPanels({ quiz, heading, onNext, children }: QuestionPanelsProps) {
  const state = quiz.value;
  const isTranslated = state?.program.language !== "loop";
  return (
    <>
      <section class="panel" aria-label="Puzzle">
        <div class="toolbar">
          <h2>
            <Sentence text={heading ?? state?.heading ?? "Puzzle"} />
          </h2>
          {state && <span class="badge">{state.runtimeLabel}</span>}
        </div>
        {state && <Listing program={state.program} numbers={state.lineNumbers} />}
      </section>
      <section class="panel" aria-label="Answer">
        <div class="toolbar">
          {state?.isTranslatable && (
            <button
              class="button"
              onClick={() => quiz.sendRequest({ method: "selectLanguage", asJavascript: !isTranslated })}
            >
              Show as {isTranslated ? ".loop" : "JavaScript"}
            </button>
          )}
          {children}
          <button class="button" disabled={!onNext} onClick={onNext}>
            Skip
          </button>
        </div>
        <div class="pane">
          <ResultView result={quiz}>
            {(currentState) => (
              <AnswerForm key={quiz.questionKey} quiz={quiz} state={currentState}>
                {onNext && (
                  <button class="button primary" onClick={onNext}>
                    Next puzzle
                  </button>
                )}
                <a
                  class={`button ${onNext ? "" : "primary"}`}
                  href={formatProgramFragment(currentState.program, "step")}
                >
                  Step through it
                </a>
              </AnswerForm>
            )}
          </ResultView>
        </div>
      </section>
    </>
  );
}
