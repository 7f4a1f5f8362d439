// The program's orders on every runtime, grouped by result.

import { ResultView, Sentence } from "../components";
import type { Program } from "../core/protocol";
import { callOrdersService } from "../core/services";
import { useResult } from "../core/use-result";
import { OrderList } from "./order-list";
import { formatOrderCount } from "./orders-pane";

const listFormat = new Intl.ListFormat("en-GB");

export function RuntimesPane({ program }: { program: Program }) {
  const result = useResult((signal) => callOrdersService(program, "compareRuntimes", {}, signal), [program]);
  return (
    <ResultView result={result}>
      {({ groups, refused }) => (
        <>
          {groups.map(({ runtimes, changes, prediction, orderLabels }) => (
            <>
              <h2 class="headline">
                <b>{listFormat.format(runtimes)}</b>: {formatOrderCount(prediction).toLowerCase()}
              </h2>
              {changes.map((change) => (
                <p class="callout notice">
                  <b>What differs:</b> <Sentence text={change} />.
                </p>
              ))}
              <OrderList orders={prediction.orders} labels={orderLabels} />
            </>
          ))}
          {refused.map(({ runtime, reason }) => (
            <p class="callout">
              <b>Not on {runtime}:</b> <Sentence text={reason ?? ""} />
            </p>
          ))}
        </>
      )}
    </ResultView>
  );
}
