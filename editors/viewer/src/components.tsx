// The components and formatters that several panels share.

import type { ComponentChildren, RefObject } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { page, type Cursor, type SourceLocation, type QueueView } from "./data";
import { formatKeyName, performMove, type Move } from "./navigation";

export const ROW_HEIGHT = 22;
/** Browsers cannot lay out an element much taller than this. */
const MAX_LIST_HEIGHT = 16_000_000;
const OVERSCAN_ROW_COUNT = 4;

const numberFormat = new Intl.NumberFormat("en");
export const formatNumber = (value: number) => numberFormat.format(value);

export const getColourStyle = ({ colours }: QueueView) => ({ "--hue": `light-dark(${colours[0]}, ${colours[1]})` });

export const formatLocation = (location: SourceLocation | null) =>
  location &&
  (location.fileIndex === 0 ? `line ${location.line}` : `${page.files[location.fileIndex].name}:${location.line}`);

/** Renders backticks in `text` as code. Text in double quotes is the program's output, and stays as it is. */
export function Description({ text }: { text: string }) {
  const parts = text.split(/("[^"]*"|`[^`\s"]+`)/);
  return <>{parts.map((part, index) => (index % 2 && part[0] === "`" ? <code>{part.slice(1, -1)}</code> : part))}</>;
}

const ICONS = {
  start: "M4 3.5v9M12 3.5 7.5 8l4.5 4.5",
  end: "M12 3.5v9M4 3.5 8.5 8 4 12.5",
  left: "M10 3.5 5.5 8l4.5 4.5",
  right: "M6 3.5 10.5 8 6 12.5",
  twiceLeft: "M7.5 3.5 3 8l4.5 4.5M13 3.5 8.5 8l4.5 4.5",
  twiceRight: "M8.5 3.5 13 8l-4.5 4.5M3 3.5 7.5 8 3 12.5",
  turnLeft: "M3.2 6.5A5 5 0 1 1 3.4 10M3 3v3.5h3.5",
  turnRight: "M12.8 6.5A5 5 0 1 0 12.6 10M13 3v3.5H9.5",
  play: "M5 3.2v9.6L12.5 8z",
  pause: "M5 3.5v9h.8v-9zM10.2 3.5v9h.8v-9z",
  divergence: "M8 14V9L3.5 3.5M8 9l4.5-5.5M3.2 6.5V3.2h3.3M12.8 6.5V3.2H9.5",
  theme: "M8 2.5a5.5 5.5 0 1 0 0 11a5.5 5.5 0 1 0 0-11v11M10 4v8M12 5.5v5",
  keys: "M5.8 6a2.2 2.2 0 1 1 3.4 1.8C8.4 8.3 8 8.7 8 9.6M8 12.3v.1",
  close: "M4 4l8 8M12 4l-8 8",
  down: "M4.5 6.5 8 10l3.5-3.5",
};

export function Icon({ name }: { name: keyof typeof ICONS }) {
  return (
    <svg class={`icon ${name}`} viewBox="0 0 16 16" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

interface MoveButtonProps {
  move: Move;
  icon: keyof typeof ICONS;
  /** A word under the icon. */
  unit?: string;
  cursor: Cursor;
}

export function MoveButton({ move, icon, unit, cursor }: MoveButtonProps) {
  return (
    <button
      class="tool"
      title={`${move.label} (${formatKeyName(move.key)})`}
      aria-label={move.label}
      aria-keyshortcuts={move.key}
      aria-disabled={!(move.isPossible ?? move.findTarget)(cursor.trace, cursor.stepIndex)}
      onClick={() => performMove(move, cursor)}
    >
      <Icon name={icon} />
      {unit && <small>{unit}</small>}
    </button>
  );
}

export function Panel(props: { name: string; title: string; aside?: ComponentChildren; children: ComponentChildren }) {
  return (
    <section class={`panel ${props.name}`} aria-label={props.title}>
      <header>
        <h2>{props.title}</h2>
        {props.aside && <span class="aside">{props.aside}</span>}
      </header>
      {props.children}
    </section>
  );
}

export function Dialog({ title, close, children }: { title: string; close: () => void; children: ComponentChildren }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null;
    dialog.current?.showModal();
    dialog.current?.querySelector<HTMLElement>("[aria-current=true]")?.focus();
    return () => queueMicrotask(() => opener?.focus());
  }, []);
  return (
    <dialog
      ref={dialog}
      aria-label={title}
      onClose={close}
      onClick={({ target }) => target === dialog.current && close()}
    >
      <header>
        <h2>{title}</h2>
        <button class="tool" aria-label="Close" onClick={close}>
          <Icon name="close" />
        </button>
      </header>
      {children}
    </dialog>
  );
}

export function useSize(element: RefObject<Element | null>) {
  const [size, setSize] = useState({ width: 0, height: 0 });
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([{ contentRect }]) => setSize(contentRect));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  return size;
}

/** Scrolls `container`, and not the page, just far enough to show `target`. */
export function scrollIntoBox(container: Element | null | undefined, target: Element | null | undefined): void {
  if (!container || !target) return;
  const [containerRect, { top, bottom, left }] = [container.getBoundingClientRect(), target.getBoundingClientRect()];
  container.scrollTop += Math.min(top - containerRect.top - 6, Math.max(0, bottom - containerRect.bottom + 6));
  if (left < containerRect.left + 44 || left > containerRect.right - 80)
    container.scrollLeft += left - containerRect.left - containerRect.width / 2;
}

interface VirtualListProps {
  label: string;
  rowCount: number;
  /** The row to keep visible. */
  focusIndex: number | undefined;
  renderRow: (index: number) => ComponentChildren;
}

/** A list of any length, of which only the visible rows are rendered. */
export function VirtualList({ label, rowCount, focusIndex, renderRow }: VirtualListProps) {
  const container = useRef<HTMLDivElement>(null);
  const [scrollOffset, setScrollOffset] = useState(0);
  const { height } = useSize(container);
  const rowStride = Math.min(ROW_HEIGHT, MAX_LIST_HEIGHT / rowCount);
  useLayoutEffect(() => {
    if (!container.current || focusIndex === undefined) return;
    const [top, { scrollTop, clientHeight }] = [focusIndex * rowStride, container.current];
    const isVisible = top >= scrollTop && top + 2 * ROW_HEIGHT <= scrollTop + clientHeight;
    if (!isVisible) container.current.scrollTop = top - (rowStride < ROW_HEIGHT ? 0 : clientHeight / 2);
    setScrollOffset(container.current.scrollTop);
  }, [focusIndex, rowCount]);
  const top = Math.floor(scrollOffset / rowStride);
  const firstIndex = Math.max(0, top - OVERSCAN_ROW_COUNT);
  const renderedCount = Math.min(
    rowCount - firstIndex,
    Math.ceil((height || innerHeight) / ROW_HEIGHT) + 2 * OVERSCAN_ROW_COUNT,
  );
  const paddingTop = `${top * rowStride - (top - firstIndex) * ROW_HEIGHT}px`;
  return (
    <div
      class="rows"
      role="group"
      aria-label={label}
      tabindex={0}
      ref={container}
      onScroll={({ currentTarget }) => setScrollOffset(currentTarget.scrollTop)}
    >
      <div style={{ height: `${rowCount * rowStride}px`, paddingTop }}>
        {Array.from({ length: renderedCount }, (_, index) => renderRow(firstIndex + index))}
      </div>
    </div>
  );
}
