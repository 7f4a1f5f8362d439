// The choice of language, runtime and example.

import { memo } from "preact/compat";
import type { Program } from "../core/protocol";
import { LANGUAGE_LABELS } from "../editor/languages";
import { formatProgramFragment, type Mode } from "../links";
import { site } from "../site";

interface ToolbarProps {
  program: Program;
  mode: Mode;
  onChange: (change: Partial<Program>) => void;
}

/** An example opens as a link does, so that it never replaces the draft. */
function ExampleMenu({ mode }: { mode: Mode }) {
  const renderGroup = (label: string, isLoop: boolean) => (
    <section>
      <h2>{label}</h2>
      {site.examples
        .filter(({ program }) => (program.language === "loop") === isLoop)
        .map(({ title, program }) => (
          <a href={formatProgramFragment(program, mode)}>{title.replaceAll("`", "")}</a>
        ))}
    </section>
  );
  return (
    <>
      <button class="button" popovertarget="examples">
        Examples
      </button>
      <nav id="examples" class="examples" popover="auto" aria-label="Examples">
        {renderGroup("JavaScript", false)}
        {renderGroup(".loop", true)}
      </nav>
    </>
  );
}
const MemoizedExampleMenu = memo(ExampleMenu);

export function Toolbar({ program, mode, onChange }: ToolbarProps) {
  return (
    <div class="toolbar">
      <select
        aria-label="Language"
        value={program.language}
        onChange={({ currentTarget }) => onChange({ language: currentTarget.value })}
      >
        {site.languages.map((language) => (
          <option value={language}>{LANGUAGE_LABELS[language]}</option>
        ))}
      </select>
      <select
        aria-label="Runtime"
        value={program.runtime ?? ""}
        onChange={({ currentTarget }) => onChange({ runtime: currentTarget.value || null })}
      >
        <option value="">Runtime: auto</option>
        {site.runtimes.map((runtime) => (
          <option value={runtime}>{runtime}</option>
        ))}
      </select>
      <MemoizedExampleMenu mode={mode} />
    </div>
  );
}
