// What waits in each queue, with the next to run first.

import { useLayoutEffect, useRef } from "preact/hooks";
import { page, type Item, type Cursor } from "../data";
import { Panel, getColourStyle, formatNumber, scrollIntoBox } from "../components";
import { CallbackChip } from "./chip";

const MAX_VISIBLE_CHIPS = 10;
const MAX_VISIBLE_LISTS = 8;

/** Returns the first `maxCount` of `entries` and each that `isRequired`, with the number of the others. */
function selectVisible<T>(
  entries: T[],
  maxCount: number,
  isRequired: (entry: T) => boolean,
): [visible: T[], hiddenCount: number] {
  const visible = entries.filter((entry, index) => index < maxCount || isRequired(entry));
  return [visible, entries.length - visible.length];
}

function ChipRow({ items, cursor }: { items: Item[]; cursor: Cursor }) {
  const { affectedItem } = cursor.trace.steps[cursor.stepIndex];
  const [visible, hiddenCount] = selectVisible(items, MAX_VISIBLE_CHIPS, (item) => item === affectedItem);
  const chips = visible.map((item) => <CallbackChip key={item.id} {...cursor} item={item} isWaiting />);
  return (
    <div class="line">
      {chips.slice(0, MAX_VISIBLE_CHIPS)}
      {hiddenCount > 0 && <span class="more">{formatNumber(hiddenCount)} more</span>}
      {chips.slice(MAX_VISIBLE_CHIPS)}
    </div>
  );
}

function TimerLists({ items, cursor }: { items: Item[]; cursor: Cursor }) {
  const lists = new Map<number | null, Item[]>();
  for (const item of items) {
    const list = lists.get(item.delayMs);
    if (list) list.push(item);
    else lists.set(item.delayMs, [item]);
  }
  const { affectedItem } = cursor.trace.steps[cursor.stepIndex];
  const [visible, hiddenCount] = selectVisible(
    [...lists],
    MAX_VISIBLE_LISTS,
    ([delayMs]) => delayMs === affectedItem?.delayMs,
  );
  return (
    <div class="lists">
      {visible.map(([delayMs, list]) => (
        <div class="list" key={delayMs}>
          <span class="delay">{formatNumber(delayMs ?? 0)} ms list</span>
          <ChipRow items={list} cursor={cursor} />
        </div>
      ))}
      {hiddenCount > 0 && <span class="more">{formatNumber(hiddenCount)} more lists</span>}
    </div>
  );
}

export function Queues(cursor: Cursor) {
  const { trace, stepIndex } = cursor;
  const container = useRef<HTMLDivElement>(null);
  useLayoutEffect(
    () => scrollIntoBox(container.current, container.current?.querySelector(".subject")),
    [trace, stepIndex],
  );
  return (
    <Panel name="queues" title="Queues" aside="next to run is first">
      <div class="scroll" ref={container} role="list" aria-label="Queues" tabindex={0}>
        {page.queues.map((queue, index) => {
          if (!queue.isAlwaysVisible && !trace.itemsByQueue[index].length) return null;
          const items = trace.itemsByQueue[index].filter(
            ({ enqueueStep, dequeueStep }) =>
              enqueueStep <= stepIndex && (dequeueStep === null || dequeueStep > stepIndex),
          );
          const Contents = queue.hasTimerLists ? TimerLists : ChipRow;
          return (
            <div
              class={items.length ? "queue full" : "queue"}
              role="listitem"
              data-queue={queue.name}
              style={getColourStyle(queue)}
            >
              <div class="label">
                <h3>{queue.name}</h3>
                <small>{queue.caption}</small>
              </div>
              {items.length ? <Contents items={items} cursor={cursor} /> : <span class="none">empty</span>}
            </div>
          );
        })}
      </div>
    </Panel>
  );
}
