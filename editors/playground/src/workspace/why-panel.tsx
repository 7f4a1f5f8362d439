// The answer of `loopdsl why`: for the selected line or pair of lines, or else for the whole output.

import { useEffect } from "preact/hooks";
import { ErrorMessage, Sentence } from "../components";
import type { Program, WhyReport } from "../core/protocol";
import { callOrdersService } from "../core/services";
import { useResult } from "../core/use-result";

interface WhyPanelProps {
  program: Program;
  /** Whether the orders of `program` have arrived. They must not queue behind an explanation. */
  isEnabled: boolean;
  lineNames: string[];
  onCite: (lineNumbers: number[]) => void;
}

const PROMPTS = [
  "Select a line to see why it prints where it does, or two lines to compare them.",
  "Select a second line to compare the two.",
];

const renderParagraph = (text: string) => (
  <p>
    <Sentence text={text} />
  </p>
);

function ReportView({ report }: { report: WhyReport }) {
  const namesOrders = report.explanations.some(({ order }) => order > 1);
  return (
    <>
      {report.races.map(({ summary, reason }) => (
        <p class="callout notice">
          <b>
            <Sentence text={summary} />.
          </b>{" "}
          <Sentence text={reason} />
        </p>
      ))}
      {report.notes.map(renderParagraph)}
      {report.lines.length > 0 && (
        <dl>
          {report.lines.map(({ text, reason }) => (
            <>
              <dt>{text}</dt>
              <dd>
                <Sentence text={reason} />
              </dd>
            </>
          ))}
        </dl>
      )}
      {report.explanations.map(({ order, summary, reason, steps }) => (
        <>
          <h4>
            {namesOrders && `Order ${order}: `}
            <Sentence text={summary} />
          </h4>
          {renderParagraph(reason)}
          <ol>
            {steps.map((step) => (
              <li>
                <Sentence text={step} />
              </li>
            ))}
          </ol>
        </>
      ))}
      {report.conclusions.map(renderParagraph)}
    </>
  );
}

export function WhyPanel({ program, isEnabled, lineNames, onCite }: WhyPanelProps) {
  const {
    value: report,
    error,
    isPending,
  } = useResult(
    // While it is disabled, the request stays pending, and the previous answer visible.
    (signal) =>
      isEnabled ? callOrdersService(program, "explain", { lineNames }, signal) : new Promise<never>(() => {}),
    [program, isEnabled, lineNames],
  );

  useEffect(() => {
    if (isPending || !report || lineNames.length === 0) return;
    const positions = [
      ...report.explanations.flatMap(({ citations }) => citations),
      ...report.races.flatMap((race) => race.positions),
    ];
    onCite(positions.map(({ line }) => line));
    return () => onCite([]);
  }, [report, isPending]);

  return (
    <section class="why" aria-busy={isPending} aria-live={lineNames.length > 0 ? "polite" : "off"}>
      <header>
        <h3>Why</h3>
        <span>{PROMPTS[lineNames.length]}</span>
      </header>
      {error && <ErrorMessage text={error} />}
      {report && <ReportView report={report} />}
    </section>
  );
}
