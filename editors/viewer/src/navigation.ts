// The moves from one step to another, each with its keyboard shortcut.

import { page, type Divergence, type Cursor, type Trace } from "./data";

export interface Move {
  label: string;
  /** As `aria-keyshortcuts` writes it. */
  key: string;
  /** Returns the step and the trace to go to, or undefined if the move is not possible. */
  findTarget: (trace: Trace, stepIndex: number) => [step: number, trace?: number] | undefined;
  /** A cheap test, for a move whose target can take long to find. */
  isPossible?: (trace: Trace, stepIndex: number) => boolean;
}

type Direction = 1 | -1;

/** Creates a move to the nearest step in `direction` that `isTarget`, or else to that end of the trace. */
function createSearchMove(
  direction: Direction,
  isTarget: (trace: Trace, step: number) => boolean,
): Pick<Move, "findTarget" | "isPossible"> {
  const isPossible = (trace: Trace, stepIndex: number) => trace.steps[stepIndex + direction] !== undefined;
  const findTarget: Move["findTarget"] = (trace, stepIndex) => {
    if (!isPossible(trace, stepIndex)) return undefined;
    let step = stepIndex + direction;
    while (isPossible(trace, step) && !isTarget(trace, step)) step += direction;
    return [step];
  };
  return { findTarget, isPossible };
}

const startsCallback = (trace: Trace, step: number) => trace.steps[step].runningItem?.startStep === step;
const startsTurn = (trace: Trace, step: number) => trace.steps[step].turn !== trace.steps[step - 1].turn;

/** Returns the step at which trace `traceIndex` diverges from `from`, or else from the trace most similar to it. */
export function findEntryPoint(from: Trace, traceIndex: number): [step: number, trace: number] {
  const directDivergence = from.divergences.find((divergence) => divergence.otherTraceIndex === traceIndex);
  return [directDivergence?.otherStepIndex ?? page.traces[traceIndex].divergences[0]?.[0] ?? 0, traceIndex];
}

/** Returns the divergence at `stepIndex`, or else the next, or else the last. */
export function findNearestDivergence(trace: Trace, stepIndex: number): Divergence | undefined {
  return trace.divergences.find((divergence) => divergence.step >= stepIndex) ?? trace.divergences.at(-1);
}

const toStepTarget = (outputLine: { step: number } | undefined): [number] | undefined =>
  outputLine && [outputLine.step];
const createOrderMove = (direction: Direction) => (trace: Trace) =>
  page.traces[trace.index + direction] && findEntryPoint(trace, trace.index + direction);

export const MOVES = {
  start: { label: "Start", key: "Home", ...createSearchMove(-1, () => false) },
  end: { label: "End", key: "End", ...createSearchMove(1, () => false) },
  back: { label: "Previous step", key: "ArrowLeft", ...createSearchMove(-1, () => true) },
  forward: { label: "Next step", key: "ArrowRight", ...createSearchMove(1, () => true) },
  previousCallback: { label: "Previous callback", key: "Shift+ArrowLeft", ...createSearchMove(-1, startsCallback) },
  nextCallback: { label: "Next callback", key: "Shift+ArrowRight", ...createSearchMove(1, startsCallback) },
  previousTurn: { label: "Previous turn", key: "Shift+T", ...createSearchMove(-1, startsTurn) },
  nextTurn: { label: "Next turn", key: "T", ...createSearchMove(1, startsTurn) },
  previousLine: {
    label: "Previous line of output",
    key: "Shift+L",
    findTarget: (trace, stepIndex) => toStepTarget(trace.output.findLast(({ step }) => step < stepIndex)),
  },
  nextLine: {
    label: "Next line of output",
    key: "L",
    findTarget: (trace, stepIndex) => toStepTarget(trace.output.find(({ step }) => step > stepIndex)),
  },
  previousOrder: { label: "Previous order", key: "Shift+O", findTarget: createOrderMove(-1) },
  nextOrder: { label: "Next order", key: "O", findTarget: createOrderMove(1) },
  divergence: {
    label: "Go to the race, then take its other side",
    key: "R",
    findTarget(trace, stepIndex) {
      const divergence = findNearestDivergence(trace, stepIndex);
      return (
        divergence &&
        (divergence.step === stepIndex ? [divergence.otherStepIndex, divergence.otherTraceIndex] : [divergence.step])
      );
    },
  },
} satisfies Record<string, Move>;

export function performMove(move: Move, { trace, stepIndex, goTo }: Cursor): void {
  const target = move.findTarget(trace, stepIndex);
  if (target) goTo(...target);
}

export function findMoveForKey(event: KeyboardEvent): Move | undefined {
  const key = `${event.shiftKey ? "Shift+" : ""}${event.key}`.toLowerCase();
  return Object.values(MOVES).find((move) => move.key.toLowerCase() === key);
}

export const formatKeyName = (key: string) => key.replace("ArrowLeft", "←").replace("ArrowRight", "→");
