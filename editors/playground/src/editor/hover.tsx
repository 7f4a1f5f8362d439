// The tooltip that explains the call under the pointer or the cursor.

import type { Extension } from "@codemirror/state";
import { activateHover, hoverTooltip, keymap, type EditorView, type Tooltip } from "@codemirror/view";
import { Lexer, type MarkedToken, type Token } from "marked";
import { render, type ComponentChildren } from "preact";
import type { Program } from "../core/protocol";
import { callEditorService } from "../core/services";
import { PositionIndex, toByteOffset } from "./offsets";

/** Renders the Markdown that hovers use. Anything else, such as a link or HTML, stays text. */
function renderTokens(tokens: Token[]): ComponentChildren {
  return (tokens as MarkedToken[]).map((token) => {
    switch (token.type) {
      case "paragraph":
        return <p>{renderTokens(token.tokens)}</p>;
      case "list":
        return (
          <ul>
            {token.items.map((item) => (
              <li>{renderTokens(item.tokens)}</li>
            ))}
          </ul>
        );
      case "strong":
        return <b>{renderTokens(token.tokens)}</b>;
      case "em":
        return <i>{renderTokens(token.tokens)}</i>;
      case "code":
        return <pre>{token.text}</pre>;
      case "codespan":
        return <code>{token.text}</code>;
      case "text":
        return token.tokens ? renderTokens(token.tokens) : token.text;
      case "escape":
        return token.text;
      default:
        return token.raw;
    }
  });
}

/** `getProgram` returns the current program, or `null` while hovers would reveal the answer. */
export function createHoverExtension(getProgram: () => Program | null): Extension {
  async function loadTooltip(position: number): Promise<Tooltip | null> {
    const program = getProgram();
    if (!program) return null;
    const offset = toByteOffset(program.text, position);
    // The results pane reports a program that the engine fails on.
    const hover = await callEditorService(program, "hover", { offset }).catch(() => null);
    if (!hover || getProgram() !== program) return null;
    const { from, to } = new PositionIndex(program.text).getRange(hover.span);
    const dom = document.createElement("div");
    dom.className = "hover";
    render(renderTokens(Lexer.lex(hover.markdown)), dom);
    return { pos: from, end: to, create: () => ({ dom }) };
  }

  // CodeMirror drops a pending tooltip at any update and asks again for the pointer, so the cursor's is loaded first.
  let cursorTooltip: Tooltip | null = null;
  const tooltip = hoverTooltip((_view, position) => cursorTooltip ?? loadTooltip(position), { hideOnChange: true });

  async function openAtCursor(view: EditorView): Promise<void> {
    const position = view.state.selection.main.head;
    cursorTooltip = await loadTooltip(position);
    if (!cursorTooltip) return;
    activateHover(view, position, 1, { tooltip, until: (transaction) => Boolean(transaction.selection) });
    cursorTooltip = null;
  }
  return [tooltip, keymap.of([{ key: "Mod-k", run: (view) => (void openAtCursor(view), true) }])];
}
