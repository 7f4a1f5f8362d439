// Orders side by side.

import { useState } from "preact/hooks";
import { formatCount } from "../components";
import type { Order } from "../core/protocol";

const ORDERS_PER_PAGE = 12;
const LINES_PER_PAGE = 100;

interface OutputLine {
  text: string;
  isError: boolean;
  /** Names the line as `loopdsl why` does. The error that ends a run is not a printed line, and has no name. */
  name: string | null;
}

interface OrderListProps {
  orders: Order[];
  labels: string[];
  selectedLineNames?: string[];
  /** Without it, lines cannot be selected. */
  onToggleLine?: (lineName: string) => void;
  onStepThrough?: (orderIndex: number) => void;
}

/** Returns the lines of both streams, in the order in which they were written. */
function listLines(order: Order): OutputLine[] {
  const nextIndices = { stdout: 0, stderr: 0 };
  const occurrenceCounts = new Map<string, number>();
  const lines = (order.streams ?? order.stdout.map(() => "stdout" as const)).map((stream): OutputLine => {
    const text = order[stream][nextIndices[stream]++];
    const occurrence = (occurrenceCounts.get(text) ?? 0) + 1;
    occurrenceCounts.set(text, occurrence);
    return { text, isError: stream === "stderr", name: occurrence > 1 ? `${text}#${occurrence}` : text };
  });
  return lines.concat(order.stderr.slice(nextIndices.stderr).map((text) => ({ text, isError: true, name: null })));
}

function OrderCard(props: OrderListProps & { orderIndex: number; lines: OutputLine[]; isVarying: boolean[] }) {
  const { orders, orderIndex, lines, selectedLineNames, onToggleLine, onStepThrough } = props;
  const order = orders[orderIndex];
  const [lineLimit, setLineLimit] = useState(LINES_PER_PAGE);
  const renderLine = ({ text, isError, name }: OutputLine, index: number) => (
    <li class={`${isError ? "stderr" : ""} ${props.isVarying[index] ? "varying" : ""}`}>
      {onToggleLine && name !== null ? (
        <button
          class="line"
          aria-label={text.trim() ? undefined : "Blank line"}
          aria-pressed={selectedLineNames?.includes(name)}
          onClick={() => onToggleLine(name)}
        >
          {text}
        </button>
      ) : (
        <span class="line">{text}</span>
      )}
    </li>
  );
  return (
    <section class="order">
      <header>
        <h3>Order {orderIndex + 1}</h3>
        <span title={props.labels[orderIndex]}>{props.labels[orderIndex]}</span>
        {onStepThrough && (
          <button aria-label={`Step through order ${orderIndex + 1}`} onClick={() => onStepThrough(orderIndex)}>
            Step ›
          </button>
        )}
      </header>
      <ol>{lines.slice(0, lineLimit).map(renderLine)}</ol>
      {lines.length === 0 && <footer>No output</footer>}
      {lines.length > lineLimit && (
        <footer>
          <button onClick={() => setLineLimit(lineLimit * 5)}>
            {formatCount(lines.length - lineLimit, "more line")}
          </button>
        </footer>
      )}
      {order.exit_code !== 0 && (
        <footer class="failure">
          {order.exit_code === null ? "Still running at the limit" : `Exit code ${order.exit_code}`}
        </footer>
      )}
    </section>
  );
}

export function OrderList(props: OrderListProps) {
  const [orderLimit, setOrderLimit] = useState(ORDERS_PER_PAGE);
  const columns = props.orders.slice(0, orderLimit).map(listLines);
  const isVarying = columns[0].map(({ text }, index) => columns.some((lines) => lines[index]?.text !== text));
  const hiddenCount = props.orders.length - columns.length;
  return (
    <>
      <div class="order-list">
        {columns.map((lines, orderIndex) => (
          <OrderCard {...props} orderIndex={orderIndex} lines={lines} isVarying={isVarying} />
        ))}
      </div>
      {hiddenCount > 0 && (
        <button class="button" onClick={() => setOrderLimit(orderLimit + 4 * ORDERS_PER_PAGE)}>
          {formatCount(hiddenCount, "more order")}
        </button>
      )}
    </>
  );
}
