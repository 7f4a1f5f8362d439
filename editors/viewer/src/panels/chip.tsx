// One callback, as it looks in a queue and on the stack.

import type { Item, Cursor } from "../data";
import { getColourStyle, formatNumber, formatLocation } from "../components";

export function CallbackChip({ item, isWaiting, stepIndex, trace, goTo }: Cursor & { item: Item; isWaiting: boolean }) {
  const dueLabel = item.dueMs === null ? undefined : `due ${formatNumber(item.dueMs)} ms`;
  const badge = item.badges.findLast(([step]) => step <= stepIndex)?.[1];
  const leavingStep = isWaiting ? (item.startStep ?? item.dequeueStep) : null;
  return (
    <button
      class={`chip${item.queue.isDrained ? " round" : ""}${trace.steps[stepIndex].affectedItem === item ? " subject" : ""}`}
      style={getColourStyle(item.queue)}
      data-item={item.id}
      title={leavingStep === null ? "Go to where it was queued" : "Go to where it leaves"}
      onClick={() => goTo(leavingStep ?? item.enqueueStep)}
    >
      <b>{item.label}</b> <span>{formatLocation(item.location)}</span>{" "}
      {isWaiting && [dueLabel, badge].map((text) => text && <i>{text}</i>)}
    </button>
  );
}
