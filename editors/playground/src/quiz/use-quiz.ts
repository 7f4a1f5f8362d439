// A session of the quiz, which lives in the quiz's Worker.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { QuizRequest, QuizState } from "../core/protocol";
import { callQuizService } from "../core/services";
import type { AsyncResult } from "../core/use-result";
import { readItem, writeItem } from "../storage";

export interface Quiz extends AsyncResult<QuizState> {
  /** Changes with each question that is opened. */
  questionKey: number;
  /** Does nothing while another request is pending. */
  sendRequest: (request: QuizRequest) => void;
}

/** Sends `openRequest` whenever `dependencies` change. Only the course and practice read and store progress. */
export function useQuiz(openRequest: QuizRequest, dependencies: unknown[]): Quiz {
  const [outcome, setOutcome] = useState<Omit<Quiz, "sendRequest">>({ isPending: true, questionKey: 0 });
  const controller = useRef<AbortController>(null);

  async function performRequest(request: QuizRequest): Promise<void> {
    const { signal } = (controller.current = new AbortController());
    const isOpening = request.method.startsWith("open");
    const progress = openRequest.method === "openProgram" ? null : readItem("progress");
    setOutcome((previous) => ({ ...previous, isPending: true }));
    try {
      const value = await callQuizService(request, progress, signal);
      if (openRequest.method !== "openProgram" && value.progress !== progress) writeItem("progress", value.progress);
      setOutcome(({ questionKey }) => ({ value, isPending: false, questionKey: questionKey + (isOpening ? 1 : 0) }));
    } catch (error) {
      if (signal.aborted) return;
      setOutcome(({ questionKey }) => ({ error: (error as Error).message, isPending: false, questionKey }));
    }
  }

  useLayoutEffect(() => {
    void performRequest(openRequest);
    return () => controller.current?.abort();
  }, dependencies);

  return { ...outcome, sendRequest: (request) => void (outcome.isPending || performRequest(request)) };
}
