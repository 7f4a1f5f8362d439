// What has been printed, and faintly what is to come. Each line leads to the step that prints it.

import { useState } from "preact/hooks";
import { page, type Cursor } from "../data";
import { Panel, VirtualList, formatNumber } from "../components";

const MAX_COLUMNS = 2000;

export function Output({ trace, stepIndex, goTo }: Cursor) {
  const [isFutureHidden, setFutureHidden] = useState(page.hidesFutureOutput);
  const printedCount = trace.output.findLastIndex(({ step }) => step <= stepIndex) + 1;
  const renderRow = (index: number) => {
    const { text, isError, step } = trace.output[index];
    const classes = `row ${step > stepIndex ? "later" : "printed"}${isError ? " error" : ""}`;
    return (
      <button
        key={index}
        class={classes}
        aria-current={step === stepIndex ? "step" : undefined}
        onClick={() => goTo(step)}
      >
        <span class="gutter">{index + 1}</span>
        {isError && <span class="tag">stderr</span>}
        <samp>{text.length > MAX_COLUMNS ? `${text.slice(0, MAX_COLUMNS)}…` : text}</samp>
      </button>
    );
  };
  // The number of lines to come is part of the answer too.
  const rowCount = isFutureHidden ? printedCount : trace.output.length;
  const total = isFutureHidden ? "" : ` of ${formatNumber(trace.output.length)}`;
  const progress =
    stepIndex === trace.steps.length - 1 ? trace.termination : `${formatNumber(printedCount)}${total} printed`;
  const toggle = (
    <button
      class="tab"
      title="Hide the lines that are still to be printed"
      aria-pressed={isFutureHidden}
      onClick={() => setFutureHidden(!isFutureHidden)}
    >
      Hide rest
    </button>
  );
  return (
    <Panel name="output" title="Output" aside={[progress, " ", toggle]}>
      {rowCount > 0 ? (
        <VirtualList
          label="Lines"
          rowCount={rowCount}
          focusIndex={Math.max(0, printedCount - 1)}
          renderRow={renderRow}
        />
      ) : (
        <p class="empty">{isFutureHidden ? "Nothing is printed yet." : "This run prints nothing."}</p>
      )}
    </Panel>
  );
}
