// The whole run from left to right, with a lane for each phase. It is also the scrubber.

import { useMemo, useRef } from "preact/hooks";
import { page, type Cursor, type Trace } from "../data";
import { getColourStyle, formatNumber, useSize } from "../components";

const LANE_HEIGHT = 17;
const HEADER_HEIGHT = 18;
const CHARACTER_WIDTH = 6.2;
/** With more callbacks than this, those that share a pixel share a mark. */
const MAX_LABELLED_BLOCKS = 300;

function listLanes(trace: Trace): number[] {
  const usedNodes = new Set(trace.items.map(({ startStep }) => startStep !== null && trace.steps[startStep].nodeIndex));
  return page.nodes.flatMap((node, index) => (node.isOnRing || usedNodes.has(index) ? [index] : []));
}

function renderTimeline(trace: Trace, lanes: number[], width: number) {
  const { steps } = trace;
  const getX = (step: number) => (step * width) / steps.length;
  const getY = (step: number) => HEADER_HEIGHT + lanes.indexOf(steps[step].nodeIndex) * LANE_HEIGHT;
  const callbacks = trace.items.flatMap(({ startStep, ...item }) =>
    startStep === null ? [] : [{ ...item, startStep }],
  );

  const [phaseSegments, labelledTurnSteps] = [new Set<string>(), [] as number[]];
  steps.forEach(({ nodeIndex, turn }, step) => {
    const isNewPixel =
      step === 0 || nodeIndex !== steps[step - 1].nodeIndex || Math.floor(getX(step)) !== Math.floor(getX(step - 1));
    if (isNewPixel && getY(step) >= HEADER_HEIGHT) {
      phaseSegments.add(
        `M${Math.floor(getX(step))} ${getY(step) + LANE_HEIGHT / 2}H${Math.floor(getX(step) + Math.max(1, getX(1)))}`,
      );
    }
    const hasLabelSpace = getX(step) - getX(labelledTurnSteps.at(-1) ?? -steps.length) > 64 && getX(step) < width - 48;
    if (step > 0 && turn !== steps[step - 1].turn && hasLabelSpace) labelledTurnSteps.push(step);
  });

  const renderBlock = ({ label, location, queue, startStep, endStep }: (typeof callbacks)[number]) => {
    const length = Math.max(1, getX((endStep ?? steps.length - 1) + 1 - startStep) - 1);
    const names = [
      label,
      label.replace(/^.*\.|^set|^queue|^request/, ""),
      location && `line ${location.line}`,
      location?.line,
    ];
    const name = names.find((name) => name && length > String(name).length * CHARACTER_WIDTH + 4);
    return (
      <g class="block" style={getColourStyle(queue)} transform={`translate(${getX(startStep)} ${getY(startStep)})`}>
        <rect y="1.5" width={length} height={LANE_HEIGHT - 3} rx={queue.isDrained ? 7 : 2} />
        {name && (
          <text x={length / 2} y="12">
            {name}
          </text>
        )}
      </g>
    );
  };
  const marks = page.queues.map((queue) => {
    const queueCallbacks =
      callbacks.length > MAX_LABELLED_BLOCKS ? callbacks.filter((item) => item.queue === queue) : [];
    const segments = queueCallbacks.map(({ startStep, endStep }) => {
      const [left, right] = [Math.floor(getX(startStep)), Math.floor(getX(endStep ?? steps.length))];
      return `M${left} ${getY(startStep) + (queue.isDrained ? 12 : 5)}H${Math.max(right, left + 1)}`;
    });
    return (
      queueCallbacks.length > 0 && (
        <path class="marks" style={getColourStyle(queue)} d={[...new Set(segments)].join("")} />
      )
    );
  });

  const height = HEADER_HEIGHT + lanes.length * LANE_HEIGHT;
  return (
    <svg width={width} height={height} aria-hidden="true">
      {lanes.map(
        (_, lane) =>
          lane % 2 === 0 && (
            <rect class="lane" y={HEADER_HEIGHT + lane * LANE_HEIGHT} width={width} height={LANE_HEIGHT} />
          ),
      )}
      {labelledTurnSteps.map((step) => (
        <g class="turn" transform={`translate(${Math.round(getX(step)) - 0.5})`}>
          <path d={`M0 2V${height}`} />
          <text x="5" y="11">
            turn {steps[step].turn}
          </text>
        </g>
      ))}
      <path class="visits" d={[...phaseSegments].join("")} />
      {callbacks.length > MAX_LABELLED_BLOCKS ? marks : callbacks.map(renderBlock)}
      {[...new Set(trace.divergences.map(({ step }) => step))].map((step) => (
        <path class="divergence-marker" d={`M${getX(step + 0.5)} ${HEADER_HEIGHT - 7}l6 6-6 6-6-6z`} />
      ))}
    </svg>
  );
}

export function Timeline({ trace, stepIndex, goTo }: Cursor) {
  const track = useRef<HTMLDivElement>(null);
  const { width } = useSize(track);
  const lanes = useMemo(() => listLanes(trace), [trace]);
  const timelineSvg = useMemo(() => width > 0 && renderTimeline(trace, lanes, width), [trace, width]);
  const seekToPointer = (event: PointerEvent) => {
    if (event.type === "pointerdown") track.current?.setPointerCapture(event.pointerId);
    if (!track.current?.hasPointerCapture(event.pointerId)) return;
    goTo(Math.floor(((event.clientX - track.current.getBoundingClientRect().left) / width) * trace.steps.length));
  };
  return (
    <section class="panel timeline" aria-label="Timeline">
      <div class="lanes">
        <h2>Timeline</h2>
        {lanes.map((nodeIndex) => (
          <div aria-current={nodeIndex === trace.steps[stepIndex].nodeIndex ? "step" : undefined}>
            {page.nodes[nodeIndex].name}
          </div>
        ))}
      </div>
      <div
        class="track"
        ref={track}
        style={{ height: `${HEADER_HEIGHT + lanes.length * LANE_HEIGHT}px` }}
        role="slider"
        tabindex={0}
        aria-label="Step"
        aria-valuemin={1}
        aria-valuemax={trace.steps.length}
        aria-valuenow={stepIndex + 1}
        aria-valuetext={`Step ${formatNumber(stepIndex + 1)}`}
        onPointerDown={seekToPointer}
        onPointerMove={seekToPointer}
      >
        {timelineSvg}
        <div class="playhead" style={{ translate: `${((stepIndex + 0.5) * width) / trace.steps.length}px` }} />
      </div>
    </section>
  );
}
