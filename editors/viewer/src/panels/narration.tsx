// The controls, the sentence for this step, and the race that is nearest to it.

import { page, type Divergence } from "../data";
import { MOVES, performMove, findNearestDivergence } from "../navigation";
import { Icon, MoveButton, Description, formatNumber } from "../components";
import type { Player } from "../player";

/** The maximum number of orders that the race bar offers at one step. */
const MAX_ALTERNATIVE_COUNT = 4;

export function StepControls(player: Player) {
  const { trace, stepIndex, isPlaying, speed } = player;
  const playLabel = isPlaying ? "Pause" : "Play";
  return (
    <section class="narration" aria-label="This step">
      <div class="transport" role="group" aria-label="Controls">
        <MoveButton move={MOVES.start} icon="start" unit="start" cursor={player} />
        <MoveButton move={MOVES.previousTurn} icon="turnLeft" unit="turn" cursor={player} />
        <MoveButton move={MOVES.previousCallback} icon="twiceLeft" unit="callback" cursor={player} />
        <MoveButton move={MOVES.back} icon="left" unit="step" cursor={player} />
        <button class="tool primary" title={`${playLabel} (Space)`} aria-label={playLabel} onClick={player.togglePlay}>
          <Icon name={isPlaying ? "pause" : "play"} />
        </button>
        <MoveButton move={MOVES.forward} icon="right" unit="step" cursor={player} />
        <MoveButton move={MOVES.nextCallback} icon="twiceRight" unit="callback" cursor={player} />
        <MoveButton move={MOVES.nextTurn} icon="turnRight" unit="turn" cursor={player} />
        <MoveButton move={MOVES.end} icon="end" unit="end" cursor={player} />
        <button class="tool speed" title="Speed" aria-label={`Speed: ${speed}×`} onClick={player.changeSpeed}>
          {speed}×
        </button>
      </div>
      <div class="caption" tabindex={0} role="status" aria-live={isPlaying ? "off" : "polite"}>
        <span class="count">
          Step {formatNumber(stepIndex + 1)} of {formatNumber(trace.steps.length)}
          {trace.isTruncated && ", cut short"}
        </span>
        <p>
          <Description text={trace.steps[stepIndex].description} />
        </p>
      </div>
    </section>
  );
}

export function RaceBanner(cursor: Player) {
  const divergence = findNearestDivergence(cursor.trace, cursor.stepIndex);
  const isAtDivergence = divergence?.step === cursor.stepIndex;
  const alternatives = cursor.trace.divergences.filter(({ step }) => step === divergence?.step);
  const formatOrder = ({ otherTraceIndex }: Divergence) => `order ${page.traces[otherTraceIndex].orderIndex + 1}`;
  const otherOrderLabel = divergence && formatOrder(divergence);
  const isPastDivergence = divergence !== undefined && divergence.step < cursor.stepIndex;
  return (
    <>
      {divergence && (
        <section class={isAtDivergence ? "race here" : "race"} aria-label="Race">
          <Icon name="divergence" />
          <p>
            <b>
              {isAtDivergence
                ? `This order differs from ${otherOrderLabel} from here on.`
                : isPastDivergence
                  ? `No race is left. The last was at step ${divergence.step + 1}.`
                  : `Same as ${otherOrderLabel} until step ${divergence.step + 1}.`}
            </b>{" "}
            <Description text={divergence.description} />
          </p>
          <button
            class="action"
            aria-keyshortcuts={MOVES.divergence.key}
            onClick={() => performMove(MOVES.divergence, cursor)}
          >
            {isAtDivergence ? `Follow ${otherOrderLabel}` : isPastDivergence ? "Go back" : "Go there"}
          </button>
          {isAtDivergence &&
            alternatives.slice(1, MAX_ALTERNATIVE_COUNT).map((other) => (
              <button class="action" onClick={() => cursor.goTo(other.otherStepIndex, other.otherTraceIndex)}>
                Follow {formatOrder(other)}
              </button>
            ))}
        </section>
      )}
      {cursor.missingOrder !== undefined && (
        <p class="notice" role="note">
          This page has no order “{cursor.missingOrder}”, so it shows order {cursor.trace.orderIndex + 1}.
        </p>
      )}
      {page.notices.map((notice) => (
        <p class="notice" role="note">
          <Description text={notice} />
        </p>
      ))}
    </>
  );
}
