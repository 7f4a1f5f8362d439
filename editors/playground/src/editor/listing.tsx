import { EditorState } from "@codemirror/state";
import { EditorView, lineNumbers } from "@codemirror/view";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Program } from "../core/protocol";
import { createLanguageSupport } from "./languages";

/** A read-only program, whose lines are labelled with `numbers`. */
export function Listing({ program, numbers }: { program: Program; numbers: number[] }) {
  const container = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    const view = new EditorView({
      parent: container.current!,
      doc: program.text.trimEnd(),
      extensions: [
        lineNumbers({ formatNumber: (number) => String(numbers[number - 1] ?? number) }),
        createLanguageSupport(program.language),
        EditorView.lineWrapping,
        EditorState.readOnly.of(true),
        EditorView.editable.of(false),
        EditorView.contentAttributes.of({ "aria-label": "Program", tabindex: "0" }),
      ],
    });
    return () => view.destroy();
  }, [program.text, program.language]);
  return <div class="editor" ref={container} />;
}
