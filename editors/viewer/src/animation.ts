// Animates an item from its call to its queue, and from there to the stack.

import type { Trace } from "./data";

const TRANSITION_DURATION_MS = 420;

const findChip = (id: number | null) => document.querySelector<HTMLElement>(`[data-item="${id}"]`);

/** Measures the item that moves between two adjacent steps. Call the result once `toStep` is rendered. */
export function prepareTransition(trace: Trace, fromStep: number, toStep: number): (() => void) | undefined {
  for (const activeCopy of document.querySelectorAll(".flying")) activeCopy.getAnimations()[0]?.finish();
  const laterStep = Math.max(fromStep, toStep);
  const item = trace.steps[laterStep].affectedItem;
  const isItemMoving = item && (item.enqueueStep === laterStep || item.startStep === laterStep);
  if (!isItemMoving || Math.abs(toStep - fromStep) !== 1 || matchMedia("(prefers-reduced-motion: reduce)").matches)
    return;
  const findItemChip = () => findChip(item.id) ?? findChip(item.waiterItem);
  const previousRect = findItemChip()?.getBoundingClientRect();
  return () => {
    const origin = previousRect ?? document.querySelector(".source mark")?.getBoundingClientRect();
    const target = findItemChip();
    if (origin && target) animateCopy(target, origin);
  };
}

/** Moves a copy, since the panels clip what leaves them. */
function animateCopy(target: HTMLElement, origin: DOMRect): void {
  const { left, top, width, height } = target.getBoundingClientRect();
  const copy = target.cloneNode(true) as HTMLElement;
  copy.removeAttribute("data-item");
  copy.classList.add("flying");
  copy.inert = true;
  Object.assign(copy.style, { left: `${left}px`, top: `${top}px`, height: `${height}px` });
  document.body.append(copy);
  const keyframes = {
    translate: [`${origin.left - left}px ${origin.top - top}px`, "0 0"],
    width: [`${Math.max(origin.width, Math.min(width, 110))}px`, `${width}px`],
  };
  const movement = copy.animate(keyframes, { duration: TRANSITION_DURATION_MS, easing: "cubic-bezier(.3, 0, .2, 1)" });
  const hidingAnimation = target.animate({ opacity: [0, 0] }, TRANSITION_DURATION_MS);
  movement.onfinish = () => {
    hidingAnimation.cancel();
    copy.remove();
  };
}
