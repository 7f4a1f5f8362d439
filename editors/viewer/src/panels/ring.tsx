// The loop as a ring of phases, with the active one highlighted, and the turn and the clock inside it.

import { page, type Cursor } from "../data";
import { Panel, getColourStyle, formatNumber } from "../components";

const RADIUS = 92;
const ringNodes = page.nodes.filter((node) => node.isOnRing);

/** Clockwise from the top, in degrees. */
const getAngle = (position: number) => (position * 360) / ringNodes.length;

function formatPoint(position: number): string {
  const radians = (getAngle(position) * Math.PI) / 180;
  return `${RADIUS * Math.sin(radians)} ${-RADIUS * Math.cos(radians)}`;
}

export function Ring({ trace, stepIndex }: Cursor) {
  const { nodeIndex, turn, clockMs, runningItem } = trace.steps[stepIndex];
  const activeNode = page.nodes[nodeIndex];
  const drainingQueue =
    runningItem?.queue.isDrained && runningItem.queue.name !== activeNode.name ? runningItem.queue : undefined;
  const centreLabel = drainingQueue?.name ?? (activeNode.isOnRing ? undefined : activeNode.name);
  return (
    <Panel name="ring" title="Event loop" aside={turn > 0 && `turn ${formatNumber(turn)}`}>
      <svg viewBox="-128 -108 256 216" role="img" aria-label={`${activeNode.name}, at ${clockMs} ms`}>
        <circle r={RADIUS} />
        {ringNodes.map((node, position) => (
          <>
            <path
              class="arrow"
              d="M-2 -4 2 0l-4 4"
              transform={`rotate(${getAngle(position + 0.5)}) translate(0 ${-RADIUS})`}
            />
            <g
              class="phase"
              aria-current={node === activeNode ? "step" : undefined}
              transform={`translate(${formatPoint(position)})`}
            >
              <rect
                x={-Math.max(35, node.name.length * 3 + 10)}
                y="-13"
                width={Math.max(70, node.name.length * 6 + 20)}
                height="26"
                rx="13"
              />
              <text y="4">{node.name}</text>
            </g>
          </>
        ))}
        <text class="clock" y={centreLabel ? -8 : 7}>
          {formatNumber(clockMs)} ms
        </text>
        {centreLabel && (
          <g class={drainingQueue ? "inside drain" : "inside"} style={drainingQueue && getColourStyle(drainingQueue)}>
            <rect x="-43" y="2" width="86" height="22" rx="11" />
            <text y="17.5">{centreLabel}</text>
          </g>
        )}
      </svg>
    </Panel>
  );
}
