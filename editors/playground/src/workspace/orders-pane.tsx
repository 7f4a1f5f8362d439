// Every order of the program, and the reason for the selected lines.

import { useMemo, useState } from "preact/hooks";
import { ResultView, Sentence, formatCount } from "../components";
import type { Prediction, PredictionSummary, Program } from "../core/protocol";
import { callOrdersService } from "../core/services";
import { useResult } from "../core/use-result";
import { OrderList } from "./order-list";
import { WhyPanel } from "./why-panel";

interface OrdersPaneProps {
  program: Program;
  /** Receives the source lines that the explanation cites. */
  onCite: (lineNumbers: number[]) => void;
  onStepThrough: (orderIndex: number) => void;
}

export const formatOrderCount = ({ complete, orders }: Prediction) =>
  `${complete ? "" : "At least "}${formatCount(orders.length, "order")}`;

function listCaveats({ prediction, isCutShort, samplingNotes }: PredictionSummary): string[] {
  const caveats = isCutShort ? ["The search was cut short, so there may be more orders."] : [];
  return [...caveats, ...samplingNotes.map((note) => `Sampled: ${note}`), ...(prediction.remarks ?? [])];
}

export function OrdersPane({ program, onCite, onStepThrough }: OrdersPaneProps) {
  const result = useResult((signal) => callOrdersService(program, "predict", {}, signal), [program]);
  // An edit clears the selection.
  const [selection, setSelection] = useState({ program, lineNames: [] as string[] });
  const lineNames = useMemo(() => (selection.program === program ? selection.lineNames : []), [selection, program]);

  function toggleLine(lineName: string): void {
    const otherNames = lineNames.filter((name) => name !== lineName);
    if (otherNames.length < lineNames.length) setSelection({ program, lineNames: otherNames });
    else setSelection({ program, lineNames: lineNames.length === 1 ? [...lineNames, lineName] : [lineName] });
  }

  return (
    <ResultView result={result}>
      {(summary) => (
        <>
          <h2 class="headline" aria-live="polite">
            <b>
              {formatOrderCount(summary.prediction)} on {summary.prediction.runtime}
              {summary.prediction.module && ", as a module"}
            </b>
            , {summary.margin}
          </h2>
          {listCaveats(summary).map((caveat) => (
            <p class="callout notice">
              <Sentence text={caveat} />
            </p>
          ))}
          <OrderList
            orders={summary.prediction.orders}
            labels={summary.orderLabels}
            selectedLineNames={lineNames}
            onToggleLine={toggleLine}
            onStepThrough={onStepThrough}
          />
          <WhyPanel program={program} isEnabled={!result.isPending} lineNames={lineNames} onCite={onCite} />
        </>
      )}
    </ResultView>
  );
}
