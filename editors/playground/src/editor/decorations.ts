// The hints, the diagnostics and the ranges that an explanation cites.

import type { Diagnostic as EditorDiagnostic } from "@codemirror/lint";
import { StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, WidgetType, type DecorationSet } from "@codemirror/view";
import type { Diagnostic, Hint } from "../core/protocol";
import { PositionIndex } from "./offsets";

const SEVERITIES = { Error: "error", Warning: "warning", Note: "info" } as const;

/** Creates a field of decorations that follow edits, with the effect that replaces them. */
function defineDecorationField() {
  const replace = StateEffect.define<DecorationSet>();
  const field = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (decorations, { effects, changes }) =>
      effects.find((effect) => effect.is(replace))?.value ?? decorations.map(changes),
    provide: (providedField) => EditorView.decorations.from(providedField),
  });
  return { field, replace };
}

export const hintDecorations = defineDecorationField();
export const citationDecorations = defineDecorationField();

class HintWidget extends WidgetType {
  constructor(private readonly hint: Hint) {
    super();
  }

  eq({ hint }: HintWidget): boolean {
    return hint.label === this.hint.label && hint.kind === this.hint.kind;
  }

  toDOM(): HTMLElement {
    const element = document.createElement("span");
    element.className = `hint ${this.hint.kind.toLowerCase()}`;
    element.textContent = this.hint.label;
    return element;
  }
}

export function createHintDecorations(hints: Hint[], index: PositionIndex): DecorationSet {
  const ranges = hints.map((hint) =>
    Decoration.widget({ widget: new HintWidget(hint), side: 1 }).range(index.getPosition(hint.offset)),
  );
  return Decoration.set(ranges, true);
}

/** Applies the fix of `diagnostic`, unless the document is no longer the `text` that it was computed for. */
export function applyFix(view: EditorView, text: string, diagnostic: Diagnostic): void {
  if (!diagnostic.fix || view.state.doc.toString() !== text) return;
  const index = new PositionIndex(text);
  view.dispatch({ changes: diagnostic.fix.edits.map(([span, insert]) => ({ ...index.getRange(span), insert })) });
  view.focus();
}

export function convertDiagnostic(diagnostic: Diagnostic, text: string, index: PositionIndex): EditorDiagnostic {
  const { fix, help, message } = diagnostic;
  return {
    ...index.getRange(diagnostic.span),
    severity: SEVERITIES[diagnostic.severity],
    message: help ? `${message}\n${help}` : message,
    actions: fix ? [{ name: fix.title, apply: (view) => applyFix(view, text, diagnostic) }] : [],
  };
}
