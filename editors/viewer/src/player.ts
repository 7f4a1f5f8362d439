// The current step, and what changes it: keys, playback, and a link or an earlier visit.

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import { prepareTransition } from "./animation";
import { getTrace, page, type Cursor, type Trace } from "./data";
import { loadPosition, savePosition } from "./host";
import { findMoveForKey, performMove } from "./navigation";

/** The playback speeds, in the order in which the button cycles through them. */
const SPEEDS = [1, 2, 4, 16, 0.5];
const STEP_DURATION_MS = 1200;
const MAX_ORDER_TEXT_LENGTH = 20;

/** A cursor with playback controls. */
export interface Player extends Cursor {
  /** The order that the link asked for, if the page does not hold it. */
  missingOrder?: string;
  isPlaying: boolean;
  togglePlay: () => void;
  speed: number;
  changeSpeed: () => void;
}

const clampStep = (trace: Trace, stepIndex: number) => Math.max(0, Math.min(stepIndex, trace.steps.length - 1));

/** Returns the saved position, or else the start of the order that the page was written for. */
function restorePosition(): { trace: Trace; stepIndex: number; missingOrder?: string } {
  const { order, step, orderText } = loadPosition();
  const traceIndex = page.traces.findIndex((trace) => trace.orderIndex === order);
  const trace = getTrace(traceIndex < 0 ? page.initialTraceIndex : traceIndex);
  return {
    trace,
    stepIndex: clampStep(trace, step ?? 0),
    missingOrder: traceIndex < 0 ? orderText?.slice(0, MAX_ORDER_TEXT_LENGTH) : undefined,
  };
}

/** Whether `event` is an arrow key in a focused list whose lines are wider than the list. */
function scrollsSideways({ key, shiftKey, target }: KeyboardEvent): boolean {
  const isArrowKey = !shiftKey && (key === "ArrowLeft" || key === "ArrowRight");
  return (
    isArrowKey &&
    target instanceof Element &&
    target.matches(".rows:focus-visible") &&
    target.scrollWidth > target.clientWidth
  );
}

/** Holds the page's position, and binds the keyboard and the URL fragment to it. */
export function usePlayer(): Player {
  const [{ trace, stepIndex, missingOrder }, setPosition] = useState(restorePosition);
  const [isPlaying, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(SPEEDS[0]);
  const startTransition = useRef<(() => void) | undefined>(undefined);
  const isAtEnd = stepIndex === trace.steps.length - 1;

  function showStep(requestedStep: number, traceIndex = trace.index) {
    const nextTrace = getTrace(traceIndex);
    const nextStep = clampStep(nextTrace, requestedStep);
    startTransition.current = nextTrace === trace ? prepareTransition(trace, stepIndex, nextStep) : undefined;
    setPosition({ trace: nextTrace, stepIndex: nextStep });
    savePosition({ order: nextTrace.orderIndex, step: nextStep }, nextTrace.steps[nextStep].location);
  }

  function goTo(requestedStep: number, traceIndex?: number) {
    setPlaying(false);
    showStep(requestedStep, traceIndex);
  }

  function togglePlay() {
    if (!isPlaying) showStep(isAtEnd ? 0 : stepIndex + 1);
    setPlaying(!isPlaying);
  }

  useLayoutEffect(() => startTransition.current?.(), [trace, stepIndex]);

  useEffect(() => {
    if (!isPlaying) return;
    if (isAtEnd) return setPlaying(false);
    const timer = setTimeout(() => showStep(stepIndex + 1), STEP_DURATION_MS / speed);
    return () => clearTimeout(timer);
  }, [isPlaying, speed, trace, stepIndex]);

  useLayoutEffect(() => {
    window.onhashchange = () => setPosition(restorePosition());
    // A button that is clicked gives up the focus, so that Space plays and does not repeat the click.
    window.onclick = ({ detail: clickCount, target }) => {
      if (clickCount > 0 && target instanceof Element) target.closest("button")?.blur();
    };
    window.onkeydown = (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
      if (scrollsSideways(event)) return;
      const move = findMoveForKey(event);
      const isPlayKey = event.key === " " && !(event.target instanceof HTMLButtonElement);
      if (move) performMove(move, { trace, stepIndex, goTo });
      else if (isPlayKey) togglePlay();
      else if (event.key === "?") document.getElementById("keys")?.click();
      else return;
      event.preventDefault();
    };
  });

  const changeSpeed = () => setSpeed(SPEEDS[(SPEEDS.indexOf(speed) + 1) % SPEEDS.length]);
  return { trace, stepIndex, missingOrder, goTo, isPlaying, togglePlay, speed, changeSpeed };
}
