// The program's name, the choice of order, and the keys.

import { useState } from "preact/hooks";
import { page, summarizeTrace, type Cursor } from "../data";
import { isInEditor, saveTheme } from "../host";
import { MOVES, findEntryPoint, formatKeyName } from "../navigation";
import { Dialog, Icon, MoveButton, Description, formatNumber } from "../components";

/** How many lines of each order the list shows. */
const MAX_PREVIEW_LINES = 14;

const formatSlip = ({ orderIndex, slipMs }: { orderIndex: number; slipMs: number }) =>
  orderIndex === 0 ? "no delays" : slipMs === 0 ? "also with no delay" : `if delayed ${slipMs} ms`;

function toggleTheme() {
  const { style } = document.documentElement;
  const isDark = style.colorScheme ? style.colorScheme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  saveTheme(isDark ? "light" : "dark");
}

export function Header(cursor: Cursor) {
  const [dialog, setDialog] = useState<"orders" | "keys">();
  const close = () => setDialog(undefined);
  return (
    <header class="top">
      <h1>{page.files[0].name}</h1>
      <span class="runtime">{page.runtime}</span>
      {page.traces.length === 1 ? (
        <span class="orders only">{cursor.trace.isTruncated ? "Cut short" : "One order"}</span>
      ) : (
        <nav class="orders" aria-label="Orders">
          <MoveButton move={MOVES.previousOrder} icon="left" cursor={cursor} />
          <button class="tool picker" aria-haspopup="dialog" onClick={() => setDialog("orders")}>
            <b>
              Order {cursor.trace.orderIndex + 1} of {formatNumber(page.orderCount)}
            </b>
            <span>{formatSlip(cursor.trace)}</span>
            <Icon name="down" />
          </button>
          <MoveButton move={MOVES.nextOrder} icon="right" cursor={cursor} />
        </nav>
      )}
      {!isInEditor && (
        <button class="tool" title="Light or dark" aria-label="Light or dark" onClick={toggleTheme}>
          <Icon name="theme" />
        </button>
      )}
      <button class="tool" id="keys" title="Keys (?)" aria-label="Keys" onClick={() => setDialog("keys")}>
        <Icon name="keys" />
      </button>
      {dialog === "orders" && <OrderDialog {...cursor} close={close} />}
      {dialog === "keys" && <ShortcutDialog close={close} />}
    </header>
  );
}

function OrderDialog({ trace, goTo, close }: Cursor & { close: () => void }) {
  const renderChoice = (otherTrace: ReturnType<typeof summarizeTrace>) => {
    const isLineDifferent = (index: number) => otherTrace.output[index].text !== trace.output[index]?.text;
    const firstDifference = otherTrace.output.findIndex((_, index) => isLineDifferent(index));
    const firstIndex = otherTrace.output.length > MAX_PREVIEW_LINES ? Math.max(0, firstDifference - 3) : 0;
    const selectOrder = () => {
      close();
      if (otherTrace.index !== trace.index) goTo(...findEntryPoint(trace, otherTrace.index));
    };
    return (
      <button class="choice" aria-current={otherTrace.index === trace.index} onClick={selectOrder}>
        <span class="name">
          <b>Order {otherTrace.orderIndex + 1}</b> {formatSlip(otherTrace)}
        </span>
        <span class="lines">
          {firstIndex > 0 && "…"}
          {otherTrace.output.slice(firstIndex, firstIndex + MAX_PREVIEW_LINES).map(({ text }, index) => (
            <samp class={isLineDifferent(firstIndex + index) ? "differs" : ""}>{text.slice(0, 80) || " "}</samp>
          ))}
          {otherTrace.output.length > firstIndex + MAX_PREVIEW_LINES && "…"}
          {otherTrace.termination !== trace.termination && <b>{otherTrace.termination}</b>}
        </span>
        <small>
          <Description text={otherTrace.schedule} />
        </small>
      </button>
    );
  };
  return (
    <Dialog title="Choose an order" close={close}>
      <div class="choices">{page.traces.map((_, index) => renderChoice(summarizeTrace(index)))}</div>
    </Dialog>
  );
}

function ShortcutDialog({ close }: { close: () => void }) {
  const keys = [{ label: "Play or pause", key: "Space" }, ...Object.values(MOVES)];
  return (
    <Dialog title="Keys" close={close}>
      <dl class="shortcuts">
        {keys.map(({ label, key }) => (
          <div>
            <dt>{label}</dt>
            <dd>
              {key.split("+").map((part) => (
                <kbd>{formatKeyName(part)}</kbd>
              ))}
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
