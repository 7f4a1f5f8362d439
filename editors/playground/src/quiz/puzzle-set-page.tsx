import { useState } from "preact/hooks";
import type { Program } from "../core/protocol";
import { createDocument } from "../core/services";
import { QuestionPanels } from "./question-panels";
import { useQuiz } from "./use-quiz";

/** Asks the puzzles of a link in turn. */
export function PuzzleSetPage({ programs }: { programs: Program[] }) {
  const [index, setIndex] = useState(0);
  const quiz = useQuiz({ method: "openProgram", document: createDocument(programs[index]) }, [index]);
  const position = programs.length > 1 ? `Puzzle ${index + 1} of ${programs.length}` : "Puzzle";
  // A program without `@title` is named after its placeholder file.
  const title = quiz.value?.heading.replace(/^main\.\w+$/, "");
  const openNext = index + 1 < programs.length ? () => setIndex(index + 1) : undefined;
  return (
    <main class="workspace">
      <QuestionPanels quiz={quiz} heading={title ? `${position}: ${title}` : position} onNext={openNext}>
        {programs.length > 1 && (
          <button class="button" disabled={index === 0} onClick={() => setIndex(index - 1)}>
            Previous
          </button>
        )}
      </QuestionPanels>
    </main>
  );
}
