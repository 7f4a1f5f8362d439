// Unpacks the data that `loopdsl view` puts in the page. `src/view/data.rs` says what each field means.

import type { PageData, QueueView } from "./schema";

export type { QueueView };

export const page = JSON.parse(document.getElementById("data")?.textContent ?? "") as PageData;

const { texts } = page;
const locations = page.locations.map(([fileIndex, line, column, endLine, endColumn]) => {
  return { fileIndex, line, column, endLine, endColumn };
});
const getLocation = (index: number | null) => (index === null ? null : locations[index]);

/** Unpacks what the list of orders shows of trace `index`, which costs far less than the whole trace. */
export function summarizeTrace(index: number) {
  const { orderIndex, slipMs, schedule, termination, isTruncated, output } = page.traces[index];
  return {
    index,
    orderIndex,
    slipMs,
    isTruncated,
    schedule: texts[schedule],
    termination: texts[termination],
    output: output.map(([text, isError, step]) => ({ text: texts[text], isError, step })),
  };
}

function unpackItems(traceIndex: number) {
  const trace = page.traces[traceIndex];
  const items = trace.items.map((row, id) => {
    const [label, location, queueIndex, parentItem, waiterItem, ...timing] = row;
    const [enqueueStep, dequeueStep, startStep, endStep, delayMs, dueMs] = timing;
    return {
      id,
      label: texts[label],
      location: getLocation(location),
      queue: page.queues[queueIndex],
      parentItem,
      waiterItem,
      enqueueStep,
      dequeueStep,
      startStep,
      endStep,
      delayMs,
      dueMs,
      badges: [] as [step: number, text: string][],
    };
  });
  for (const [itemIndex, step, text] of trace.badges) items[itemIndex].badges.push([step, texts[text]]);
  return items;
}

function unpackTrace(index: number) {
  const trace = page.traces[index];
  const items = unpackItems(index);
  const getItem = (itemIndex: number | null) => (itemIndex === null ? null : items[itemIndex]);
  return {
    ...summarizeTrace(index),
    items,
    steps: trace.steps.map(
      ([turn, clockMs, nodeIndex, runningItem, topFrame, affectedItem, location, description]) => ({
        turn,
        clockMs,
        nodeIndex,
        topFrame,
        runningItem: getItem(runningItem),
        affectedItem: getItem(affectedItem),
        location: getLocation(location),
        description: texts[description],
      }),
    ),
    itemsByQueue: trace.itemsByQueue.map((itemIndices) => itemIndices.map((itemIndex) => items[itemIndex])),
    frames: trace.frames.map(([name, location, callerFrame]) => ({
      name: texts[name],
      location: getLocation(location),
      callerFrame,
    })),
    divergences: trace.divergences
      .map(([step, otherTraceIndex, otherStepIndex, description]) => ({
        step,
        otherTraceIndex,
        otherStepIndex,
        description: texts[description],
      }))
      .sort((left, right) => left.step - right.step),
  };
}

const traceCache: Trace[] = [];

/** Returns trace `index`, as the same object on each call, so that what was rendered from it stays memoized. */
export const getTrace = (index: number): Trace => (traceCache[index] ??= unpackTrace(index));

export type Trace = ReturnType<typeof unpackTrace>;
export type Item = Trace["items"][number];
export type Divergence = Trace["divergences"][number];
export type SourceLocation = (typeof locations)[number];

/** The current step of the current trace. */
export interface Cursor {
  trace: Trace;
  stepIndex: number;
  /** Moves to `stepIndex` of trace `traceIndex`, which defaults to the current trace. */
  goTo: (stepIndex: number, traceIndex?: number) => void;
}
