// Completions from the core: all of `.loop`, and the directives of the other languages.

import { autocompletion, snippet, type CompletionSource } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import type { Program } from "../core/protocol";
import { callEditorService } from "../core/services";
import { toByteOffset } from "./offsets";

export function createCompletionExtension(getProgram: () => Program): Extension {
  const listCompletions: CompletionSource = async (context) => {
    const prefix = context.matchBefore(/[\w$]*/)!;
    if (!context.explicit && !context.matchBefore(/[\w$@.]/)) return null;
    const program = getProgram();
    const offset = toByteOffset(program.text, context.pos);
    const completions = await callEditorService(program, "complete", { offset }).catch(() => []);
    const options = completions.map((completion) => ({
      label: completion.label,
      type: completion.kind === "Primitive" ? "keyword" : completion.kind.toLowerCase(),
      detail: completion.detail ?? undefined,
      info: completion.help ?? undefined,
      // CodeMirror writes the tab stop `$1` as `${1}`.
      apply: completion.snippet ? snippet(completion.snippet.replace(/\$(\d)/g, "$${$1}")) : undefined,
    }));
    return { from: prefix.from, options, validFor: /^[\w$]*$/ };
  };
  return autocompletion({ override: [listCompletions] });
}
