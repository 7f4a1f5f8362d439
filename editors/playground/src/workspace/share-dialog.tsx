// The links to a program: as it is shown, as a puzzle, and in a set of puzzles.

import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { formatCount } from "../components";
import type { Program } from "../core/protocol";
import { formatFragment, formatUrl, type WorkspaceState } from "../links";
import { loadPuzzleSet, savePuzzleSet } from "../storage";

function CopyField({ label, text }: { label: string; text: string }) {
  const input = useRef<HTMLInputElement>(null);
  const [outcome, setOutcome] = useState({ text: "", buttonLabel: "" });
  async function copyText(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome({ text, buttonLabel: "Copied" });
    } catch {
      // A frame may lack the permission.
      input.current!.select();
      setOutcome({ text, buttonLabel: "Selected" });
    }
  }
  return (
    <div class="copy-field">
      <label>
        {label}
        <input ref={input} readOnly value={text} onFocus={({ currentTarget }) => currentTarget.select()} />
      </label>
      <button class="button" aria-live="polite" onClick={() => void copyText()}>
        {outcome.text === text ? outcome.buttonLabel : "Copy"}
      </button>
    </div>
  );
}

export function ShareDialog({ state, onClose }: { state: WorkspaceState; onClose: () => void }) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [kind, setKind] = useState<"view" | "puzzle" | "set">(state.mode === "guess" ? "puzzle" : "view");
  const [puzzleSet, setPuzzleSet] = useState(loadPuzzleSet);
  useLayoutEffect(() => dialog.current!.showModal(), []);

  function replacePuzzleSet(programs: Program[]): void {
    savePuzzleSet(programs);
    setPuzzleSet(programs);
  }
  const renderChoice = (choice: typeof kind, label: string, description: string) => (
    <label class="choice">
      <input type="radio" name="kind" checked={kind === choice} onChange={() => setKind(choice)} />
      <span>
        <b>{label}</b> {description}
      </span>
    </label>
  );
  const programs = kind === "set" ? puzzleSet : [state.program];
  const fragment = formatFragment(kind === "view" ? { page: "program", state } : { page: "puzzles", programs });
  const frameUrl = formatUrl(fragment, true).replaceAll("&", "&amp;");

  return (
    <dialog ref={dialog} aria-labelledby="share-title" onClose={onClose}>
      <h2 id="share-title">Share</h2>
      <p class="muted">A link holds the whole program. Nothing is uploaded.</p>
      <div role="radiogroup" aria-label="What to share">
        {renderChoice("view", "This view", "with its runtime, mode, order and step")}
        {renderChoice("puzzle", "A puzzle", "that hides the answer until it is guessed")}
        {renderChoice("set", "A set of puzzles", "that you collect one program at a time")}
      </div>
      {kind === "set" && (
        <div class="actions">
          <span role="status">{formatCount(puzzleSet.length, "puzzle")} in the set</span>
          <button class="button" onClick={() => replacePuzzleSet([...loadPuzzleSet(), state.program])}>
            Add this program
          </button>
          <button class="button" onClick={() => replacePuzzleSet(loadPuzzleSet().slice(0, -1))}>
            Remove the last
          </button>
        </div>
      )}
      {programs.length > 0 && (
        <>
          <CopyField label="Link" text={formatUrl(fragment)} />
          <CopyField
            label="HTML to embed it"
            text={`<iframe src="${frameUrl}" title="loopdsl" width="100%" height="600"></iframe>`}
          />
        </>
      )}
      <form method="dialog" class="actions">
        <button class="button primary">Done</button>
      </form>
    </dialog>
  );
}
