// The call stack, and under it the chain of callbacks that led to this one.

import type { Item, Cursor, Trace } from "../data";
import { Panel, getColourStyle, formatNumber, formatLocation } from "../components";
import { CallbackChip } from "./chip";

const MAX_VISIBLE_FRAMES = 5;
const MAX_VISIBLE_ANCESTORS = 12;

/** Returns the first `maxCount` indices of a linked list, and the number of the others. */
function traverseChain(
  firstIndex: number | null,
  getNext: (link: number) => number | null,
  maxCount: number,
): [number[], number] {
  const links: number[] = [];
  let hiddenCount = 0;
  for (let link = firstIndex; link !== null; link = getNext(link)) {
    if (links.length < maxCount) links.push(link);
    else hiddenCount++;
  }
  return [links, hiddenCount];
}

function CausalChain({ trace, item, goTo }: { trace: Trace; item: Item; goTo: Cursor["goTo"] }) {
  const [links, hiddenCount] = traverseChain(
    item.parentItem,
    (link) => trace.items[link].parentItem,
    MAX_VISIBLE_ANCESTORS,
  );
  if (!links.length) return null;
  return (
    <ol class="chain" aria-label="The callbacks that led here">
      {links.map((link, index) => {
        const [{ label, location, queue }, child] = [trace.items[link], index ? trace.items[links[index - 1]] : item];
        return (
          <li>
            <button style={getColourStyle(queue)} title="Go to where it did so" onClick={() => goTo(child.enqueueStep)}>
              queued by <b>{label}</b> <span>{formatLocation(location)}</span>
            </button>
          </li>
        );
      })}
      {hiddenCount > 0 && <li class="more">and {formatNumber(hiddenCount)} more</li>}
    </ol>
  );
}

export function Stack(cursor: Cursor) {
  const { trace, stepIndex } = cursor;
  const { runningItem, topFrame } = trace.steps[stepIndex];
  const [frames, hiddenCount] = traverseChain(topFrame, (link) => trace.frames[link].callerFrame, MAX_VISIBLE_FRAMES);
  return (
    <Panel name="stack" title="Call stack">
      {runningItem ? (
        <div class="scroll">
          {frames.map((index) => (
            <div class="frame">
              <b>{trace.frames[index].name}</b> <span>{formatLocation(trace.frames[index].location)}</span>
            </div>
          ))}
          {hiddenCount > 0 && <div class="more">{formatNumber(hiddenCount)} more calls</div>}
          <CallbackChip {...cursor} item={runningItem} isWaiting={false} />
          <CausalChain {...cursor} item={runningItem} />
        </div>
      ) : (
        <p class="empty">empty</p>
      )}
    </Panel>
  );
}
