// The editor, beside what the current mode shows of its program.

import type { TargetedKeyboardEvent } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Program } from "../core/protocol";
import { Editor } from "../editor/editor";
import { MODES, formatFragment, isEmbedded, type Mode, type WorkspaceState } from "../links";
import { GuessPane } from "../quiz/guess-pane";
import { loadDraft, saveDraft } from "../storage";
import { OrdersPane } from "./orders-pane";
import { RuntimesPane } from "./runtimes-pane";
import { ShareDialog } from "./share-dialog";
import { StepPane } from "./step-pane";
import { Toolbar } from "./toolbar";

/** Browsers limit how often a page may change its URL. */
const URL_UPDATE_DELAY_MS = 200;
const MODE_LABELS: Record<Mode, string> = {
  orders: "Orders",
  step: "Step through",
  runtimes: "Runtimes",
  guess: "Guess first",
};

function ModeTabs({ mode, onSelect }: { mode: Mode; onSelect: (mode: Mode) => void }) {
  // The arrow keys move only the focus, so that passing a tab does not reveal the answer.
  function moveFocus(event: TargetedKeyboardEvent<HTMLElement>): void {
    const offset = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const tabs = [...event.currentTarget.querySelectorAll("button")];
    if (offset) tabs.at((tabs.indexOf(event.target as HTMLButtonElement) + offset) % tabs.length)?.focus();
  }
  return (
    <div class="tabs" role="tablist" aria-label="Mode" onKeyDown={moveFocus}>
      {MODES.map((tabMode) => (
        <button
          role="tab"
          id={`tab-${tabMode}`}
          aria-selected={tabMode === mode}
          tabindex={tabMode === mode ? 0 : -1}
          onClick={() => onSelect(tabMode)}
        >
          {MODE_LABELS[tabMode]}
        </button>
      ))}
    </div>
  );
}

function LinkBanner({ state }: { state: WorkspaceState }) {
  function replaceDraft(): void {
    if (loadDraft() && !confirm("Replace your draft with this program?")) return;
    saveDraft(state);
    location.hash = "";
  }
  return (
    <div class="banner">
      <span>Edits here are kept in the URL, not in your draft.</span>
      <a href="#">Back to my draft</a>
      <button onClick={replaceDraft}>Make this my draft</button>
    </div>
  );
}

/** A change is saved as the user's draft if `isDraft` is set, and otherwise only in the URL. */
export function Workspace({ initialState, isDraft }: { initialState: WorkspaceState; isDraft: boolean }) {
  const [state, setState] = useState(initialState);
  const latestState = useRef(state);
  const [citedLineNumbers, setCitedLineNumbers] = useState<number[]>([]);
  const [isSharing, setSharing] = useState(false);
  const { program, mode } = state;

  function updateState(change: Partial<WorkspaceState>): void {
    latestState.current = { ...latestState.current, ...change };
    setState(latestState.current);
    if (isDraft && (change.program || change.mode)) saveDraft(latestState.current);
  }
  const updateProgram = (change: Partial<Program>) =>
    updateState({ program: { ...latestState.current.program, ...change }, orderIndex: 0, stepIndex: 0 });

  useEffect(() => {
    if (isDraft || state === initialState) return;
    const updateUrl = () => history.replaceState(null, "", formatFragment({ page: "program", state }));
    const timer = setTimeout(updateUrl, URL_UPDATE_DELAY_MS);
    return () => clearTimeout(timer);
  }, [state]);

  return (
    <main class={`workspace mode-${mode}`}>
      <section class="panel" aria-label="Editor">
        <Toolbar program={program} mode={mode} onChange={updateProgram} />
        {!isDraft && !isEmbedded && <LinkBanner state={state} />}
        <Editor
          program={program}
          revealsOrder={mode !== "guess"}
          citedLineNumbers={citedLineNumbers}
          onChange={updateProgram}
        />
      </section>
      <section class="panel" aria-label="Results">
        <div class="toolbar">
          <ModeTabs mode={mode} onSelect={(selectedMode) => updateState({ mode: selectedMode })} />
          <button class="button primary" aria-haspopup="dialog" onClick={() => setSharing(true)}>
            Share
          </button>
        </div>
        <div class="pane" role="tabpanel" aria-labelledby={`tab-${mode}`} tabindex={0}>
          {mode === "orders" && (
            <OrdersPane
              program={program}
              onCite={setCitedLineNumbers}
              onStepThrough={(orderIndex) => updateState({ mode: "step", orderIndex, stepIndex: 0 })}
            />
          )}
          {mode === "step" && <StepPane state={state} onMove={updateState} />}
          {mode === "runtimes" && <RuntimesPane program={program} />}
          {mode === "guess" && <GuessPane program={program} onShowOrders={() => updateState({ mode: "orders" })} />}
        </div>
      </section>
      {isSharing && <ShareDialog state={state} onClose={() => setSharing(false)} />}
    </main>
  );
}
