import { ResultView } from "../components";
import type { Program } from "../core/protocol";
import { createDocument } from "../core/services";
import { AnswerForm } from "./answer-form";
import { useQuiz } from "./use-quiz";

/** Asks for the order of the program that is being edited. */
export function GuessPane({ program, onShowOrders }: { program: Program; onShowOrders: () => void }) {
  const quiz = useQuiz({ method: "openProgram", document: createDocument(program) }, [program]);
  return (
    <ResultView result={quiz}>
      {(state) => (
        <AnswerForm key={quiz.questionKey} quiz={quiz} state={state}>
          <button class="button primary" onClick={onShowOrders}>
            Show every order
          </button>
        </AnswerForm>
      )}
    </ResultView>
  );
}
