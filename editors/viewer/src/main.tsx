// The page. It draws what `loopdsl view` worked out from the trace, and knows none of the loop's rules.

import { render } from "preact";
import { page } from "./data";
import { restoreTheme } from "./host";
import { Header } from "./panels/header";
import { StepControls, RaceBanner } from "./panels/narration";
import { Output } from "./panels/output";
import { Queues } from "./panels/queues";
import { Ring } from "./panels/ring";
import { Source } from "./panels/source";
import { Stack } from "./panels/stack";
import { Timeline } from "./panels/timeline";
import { usePlayer } from "./player";

function App() {
  const player = usePlayer();
  return (
    <>
      <Header {...player} />
      <main>
        <StepControls {...player} />
        <RaceBanner {...player} />
        <div class="board">
          <Source {...player} />
          <Output {...player} />
          <Ring {...player} />
          <Stack {...player} />
          <Queues {...player} />
        </div>
        <Timeline {...player} />
      </main>
    </>
  );
}

restoreTheme();
document.title = `${page.files[0].name} · loopdsl`;
render(<App />, document.getElementById("app")!);
