// The code editor, with the list of problems below it.

import { closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { Compartment } from "@codemirror/state";
import { Decoration, EditorView, highlightSpecialChars, keymap, lineNumbers, placeholder } from "@codemirror/view";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Sentence } from "../components";
import type { Diagnostic, Program } from "../core/protocol";
import { callEditorService } from "../core/services";
import { useResult } from "../core/use-result";
import { createCompletionExtension } from "./completion";
import {
  applyFix,
  citationDecorations,
  convertDiagnostic,
  createHintDecorations,
  hintDecorations,
} from "./decorations";
import { createHoverExtension } from "./hover";
import { createLanguageSupport } from "./languages";
import { PositionIndex } from "./offsets";
import { createPasteExtension, type PasteResult } from "./paste";

const MAX_PROBLEM_COUNT = 20;
const languageCompartment = new Compartment();

interface EditorProps {
  /** The editor owns the text. To replace it, mount a new editor. */
  program: Program;
  /** Whether hints, hovers and warnings may show the order. */
  revealsOrder: boolean;
  /** The lines to highlight, counted from 1. */
  citedLineNumbers: number[];
  onChange: (change: Partial<Program>) => void;
}

export function Editor(props: EditorProps) {
  const { program, revealsOrder, citedLineNumbers } = props;
  const container = useRef<HTMLDivElement>(null);
  const viewRef = useRef<EditorView>(null);
  const latestProps = useRef(props);
  latestProps.current = props;
  const [pasteNote, setPasteNote] = useState<string | null>(null);

  useLayoutEffect(() => {
    const getProgram = () => latestProps.current.program;
    const handlePaste = ({ language, changes }: PasteResult) => {
      setPasteNote(changes);
      // Detection finds only the family, so a choice of module type within it stays.
      if (!getProgram().language.endsWith(language)) latestProps.current.onChange({ language });
    };
    const view = new EditorView({
      parent: container.current!,
      doc: program.text,
      extensions: [
        [lineNumbers(), history(), highlightSpecialChars(), indentOnInput(), bracketMatching(), closeBrackets()],
        placeholder("Type or paste a program"),
        keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap]),
        languageCompartment.of([]),
        [hintDecorations.field, citationDecorations.field, EditorView.lineWrapping],
        createHoverExtension(() => (latestProps.current.revealsOrder ? getProgram() : null)),
        createCompletionExtension(getProgram),
        createPasteExtension(getProgram, handlePaste),
        EditorView.contentAttributes.of({ "aria-label": "Program", tabindex: "0" }),
        EditorView.updateListener.of((update) => {
          if (!update.docChanged) return;
          setPasteNote(null);
          latestProps.current.onChange({ text: update.state.doc.toString() });
        }),
      ],
    });
    viewRef.current = view;
    return () => view.destroy();
  }, []);

  useLayoutEffect(() => {
    viewRef.current!.dispatch({ effects: languageCompartment.reconfigure(createLanguageSupport(program.language)) });
  }, [program.language]);

  const { value: report, isPending } = useResult(
    (signal) => callEditorService(program, "report", {}, signal),
    [program],
  );
  const diagnostics = [...(report?.errors ?? []), ...(revealsOrder ? (report?.run_diagnostics ?? []) : [])];

  useLayoutEffect(() => {
    const view = viewRef.current!;
    if (!revealsOrder) view.dispatch({ effects: hintDecorations.replace.of(Decoration.none) });
    if (isPending || view.state.doc.toString() !== program.text) return;
    const index = new PositionIndex(program.text);
    const hints = createHintDecorations(revealsOrder ? (report?.hints ?? []) : [], index);
    const editorDiagnostics = diagnostics.map((diagnostic) => convertDiagnostic(diagnostic, program.text, index));
    view.dispatch(setDiagnostics(view.state, editorDiagnostics), { effects: hintDecorations.replace.of(hints) });
  }, [report, isPending, revealsOrder]);

  useLayoutEffect(() => {
    const { doc } = viewRef.current!.state;
    const ranges = [...new Set(citedLineNumbers)]
      .filter((number) => number <= doc.lines)
      .map((number) => Decoration.line({ class: "cited" }).range(doc.line(number).from));
    viewRef.current!.dispatch({ effects: citationDecorations.replace.of(Decoration.set(ranges, true)) });
  }, [citedLineNumbers]);

  function selectProblem({ span }: Diagnostic): void {
    const { from, to } = new PositionIndex(program.text).getRange(span);
    viewRef.current!.dispatch({ selection: { anchor: from, head: to }, scrollIntoView: true });
    viewRef.current!.focus();
  }

  return (
    <>
      <div class="editor" ref={container} />
      {pasteNote && (
        <p class="paste-note" role="status">
          <Sentence text={`Pasting ${pasteNote}. Undo restores the text.`} />
        </p>
      )}
      {diagnostics.length > 0 && (
        <ul class="problems" aria-label="Problems">
          {diagnostics.slice(0, MAX_PROBLEM_COUNT).map((diagnostic) => (
            <li class={diagnostic.severity.toLowerCase()}>
              <button class="problem" onClick={() => selectProblem(diagnostic)}>
                <b>{diagnostic.severity}</b> <Sentence text={diagnostic.message} />
              </button>
              {diagnostic.fix && (
                <button
                  class="button"
                  onClick={() => isPending || applyFix(viewRef.current!, program.text, diagnostic)}
                >
                  <span>
                    <Sentence text={diagnostic.fix.title} />
                  </span>
                </button>
              )}
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
