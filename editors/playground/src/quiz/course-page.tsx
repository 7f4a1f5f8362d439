// The course and endless practice, each beside the learner's progress.

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import { ErrorMessage, Sentence } from "../components";
import type { Chapter } from "../core/protocol";
import { formatFragment } from "../links";
import { ProgressControls } from "./progress-controls";
import { QuestionPanels } from "./question-panels";
import { useQuiz, type Quiz } from "./use-quiz";

const formatPuzzleFragment = (puzzleId: string) => formatFragment({ page: "course", puzzleId });

function Sidebar(props: {
  title: string;
  summary: string;
  quiz: Quiz;
  onReplace: () => void;
  children: ComponentChildren;
}) {
  const storeError = props.quiz.value?.storeError;
  return (
    <aside class="panel sidebar" aria-label={props.title}>
      <div class="toolbar">
        <h2>{props.title}</h2>
        <span class="badge">{props.summary}</span>
      </div>
      {storeError && <ErrorMessage text={`Your progress is not being saved: ${storeError}`} />}
      <div class="chapters">{props.children}</div>
      <ProgressControls onReplace={props.onReplace} />
    </aside>
  );
}

function ChapterItem({ chapter: { stats, puzzles }, currentId }: { chapter: Chapter; currentId: string | null }) {
  return (
    <details open={puzzles.some(({ id }) => id === currentId)}>
      <summary class="chapter">
        <span>{stats.title}</span>
        <small>
          {stats.solved}/{stats.puzzles}
        </small>
        <progress value={stats.solved} max={stats.puzzles} aria-hidden="true" />
      </summary>
      <div class="puzzle-links">
        {puzzles.map(({ id, isSolved }, index) => (
          <a
            href={formatPuzzleFragment(id)}
            class={isSolved ? "solved" : ""}
            aria-label={`${stats.title} ${index + 1}${isSolved ? ", solved" : ""}`}
            aria-current={id === currentId}
          >
            {isSolved ? "✓" : index + 1}
          </a>
        ))}
      </div>
    </details>
  );
}

export function CoursePage({ puzzleId }: { puzzleId: string | null }) {
  const [replacementCount, setReplacementCount] = useState(0);
  const quiz = useQuiz({ method: "openCourse", puzzleId }, [puzzleId, replacementCount]);
  const chapters = quiz.value?.chapters ?? [];
  const currentId = quiz.value?.puzzleId ?? null;
  const puzzles = chapters.flatMap((chapter) => chapter.puzzles);
  const nextPuzzle = puzzles.at(puzzles.findIndex(({ id }) => id === currentId) + 1);
  return (
    <main class="workspace with-sidebar">
      <QuestionPanels
        quiz={quiz}
        onNext={nextPuzzle && (() => (location.hash = formatPuzzleFragment(nextPuzzle.id)))}
      />
      <Sidebar
        title="Course"
        summary={`${puzzles.filter(({ isSolved }) => isSolved).length} of ${puzzles.length} solved`}
        quiz={quiz}
        onReplace={() => setReplacementCount(replacementCount + 1)}
      >
        {chapters.map((chapter) => (
          <ChapterItem chapter={chapter} currentId={currentId} />
        ))}
      </Sidebar>
    </main>
  );
}

export function PracticePage({ topic }: { topic: string | null }) {
  const [replacementCount, setReplacementCount] = useState(0);
  const [seed] = useState(() => crypto.getRandomValues(new Uint32Array(1))[0]);
  const quiz = useQuiz({ method: "openPractice", topic, seed }, [replacementCount]);
  const allStats = quiz.value?.chapters.map((chapter) => chapter.stats) ?? [];
  const misconceptions = quiz.value?.misconceptions ?? [];
  const sumField = (name: "practice_asked" | "practice_right") => allStats.reduce((sum, stats) => sum + stats[name], 0);
  const renderTopic = (name: string | null, title: string, score: string) => (
    <a class="chapter" href={formatFragment({ page: "practice", topic: name })} aria-current={name === topic}>
      <span>{title}</span>
      <small>{score}</small>
    </a>
  );
  return (
    <main class="workspace with-sidebar">
      <QuestionPanels quiz={quiz} onNext={() => quiz.sendRequest({ method: "openNext" })} />
      <Sidebar
        title="Practice"
        summary={`${sumField("practice_right")} of ${sumField("practice_asked")} right`}
        quiz={quiz}
        onReplace={() => setReplacementCount(replacementCount + 1)}
      >
        {renderTopic(null, "The topics that I have reached", "")}
        {allStats.map((stats) =>
          renderTopic(
            stats.topic,
            stats.title,
            stats.practice_asked ? `${stats.practice_right}/${stats.practice_asked}` : "",
          ),
        )}
        {misconceptions.length > 0 && <h3>Practice works on these. You answered as if:</h3>}
        {misconceptions.map((description) => (
          <p class="callout notice">
            <Sentence text={description} />
          </p>
        ))}
      </Sidebar>
    </main>
  );
}
