// Cleans pasted text as the command line does. That is an edit of its own, so Undo restores the text as it was pasted.

import { isolateHistory } from "@codemirror/commands";
import type { Extension } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import type { Program } from "../core/protocol";
import { callEditorService } from "../core/services";

export interface PasteResult {
  language: string;
  /** Says what was removed, if anything was. */
  changes: string | null;
}

/** Removes the blank lines and the indentation that the core leaves in the place of what it removed. */
function trimMargins(text: string): string {
  const lines = text
    .replace(/^\s*\n/, "")
    .trimEnd()
    .split("\n");
  const hasMultilineTemplate = lines.some((line) => line.split("`").length % 2 === 0);
  if (hasMultilineTemplate) return lines.join("\n");
  const indentWidths = lines.map((line) => line.search(/\S/)).filter((width) => width >= 0);
  const indentWidth = indentWidths.reduce((left, right) => Math.min(left, right), Infinity);
  return lines.map((line) => line.slice(indentWidth).trimEnd()).join("\n");
}

export function createPasteExtension(getProgram: () => Program, onPaste: (result: PasteResult) => void): Extension {
  async function cleanRange({ view, state }: ViewUpdate, from: number, to: number): Promise<void> {
    const text = state.sliceDoc(from, to);
    const isWholeProgram = (state.sliceDoc(0, from) + state.sliceDoc(to)).trim() === "";
    // A part of a line may be the contents of a string.
    if (!isWholeProgram && !text.includes("\n")) return;
    const program = { ...getProgram(), text };
    const parameters = { detectsLanguage: isWholeProgram };
    const extraction = await callEditorService(program, "extractProgram", parameters).catch(() => null);
    if (!extraction || view.state.doc !== state.doc) return;
    if (extraction.changes !== null) {
      const changes = { from, to, insert: trimMargins(extraction.text) };
      view.dispatch({ changes, annotations: isolateHistory.of("full") });
    }
    onPaste(extraction);
  }

  return EditorView.updateListener.of((update) => {
    if (!update.transactions.some((transaction) => transaction.isUserEvent("input.paste"))) return;
    update.changes.iterChangedRanges((_fromBefore, _toBefore, from, to) => void cleanRange(update, from, to));
  });
}
