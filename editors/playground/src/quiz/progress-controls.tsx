// Exports and imports the progress, in the format of the command line's `progress.json`.

import { useRef, useState } from "preact/hooks";
import { ErrorMessage } from "../components";
import { callQuizService } from "../core/services";
import { downloadFile } from "../download";
import { readItem, writeItem } from "../storage";

/** Browsers store about 5 MB for a site. */
const MAX_PROGRESS_BYTES = 4 << 20;

export function ProgressControls({ onReplace }: { onReplace: () => void }) {
  const fileInput = useRef<HTMLInputElement>(null);
  const [error, setError] = useState<string>();
  const hasProgress = readItem("progress") !== null;

  function replaceProgress(text: string | null, question: string): void {
    if (readItem("progress") !== null && !confirm(question)) return;
    writeItem("progress", text);
    setError(undefined);
    onReplace();
  }

  async function importFile(input: HTMLInputElement): Promise<void> {
    const file = input.files![0];
    input.value = "";
    if (file.size > MAX_PROGRESS_BYTES) throw new Error(`${file.name} is larger than ${MAX_PROGRESS_BYTES} bytes.`);
    const text = await file.text();
    await callQuizService({ method: "validateProgress", fileName: file.name }, text);
    replaceProgress(text, `Replace your progress in this browser with that of ${file.name}?`);
  }

  return (
    <div class="progress-controls">
      {error && <ErrorMessage text={error} />}
      <div class="actions" role="group" aria-label="Progress">
        <button
          class="button"
          disabled={!hasProgress}
          onClick={() => downloadFile("progress.json", readItem("progress") ?? "", "application/json")}
        >
          Export
        </button>
        <button class="button" onClick={() => fileInput.current!.click()}>
          Import
        </button>
        <button class="button" disabled={!hasProgress} onClick={() => replaceProgress(null, "Delete your progress?")}>
          Reset
        </button>
        <input
          ref={fileInput}
          type="file"
          accept=".json"
          hidden
          onChange={({ currentTarget }) =>
            void importFile(currentTarget).catch(({ message }: Error) => setError(message))
          }
        />
      </div>
    </div>
  );
}
