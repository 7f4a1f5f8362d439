// The page that `loopdsl view` writes, in a sandboxed frame, and the download of its slides.

import { strToU8, zipSync } from "fflate";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { ErrorMessage, ResultView } from "../components";
import { callOrdersService } from "../core/services";
import { useResult } from "../core/use-result";
import { downloadFile } from "../download";
import type { WorkspaceState } from "../links";

type Position = Pick<WorkspaceState, "orderIndex" | "stepIndex">;

/** Downloads one slide as an SVG file, and several as a ZIP archive. */
async function downloadSlides({ program, orderIndex }: WorkspaceState): Promise<void> {
  const slides = await callOrdersService(program, "renderSlides", { orderIndex });
  const stem = `order-${orderIndex + 1}`;
  if (slides.length === 1) return downloadFile(`${stem}.svg`, slides[0], "image/svg+xml");
  const files = Object.fromEntries(slides.map((slide, index) => [`${stem}-${index + 1}.svg`, strToU8(slide)]));
  downloadFile(`${stem}.zip`, zipSync(files), "application/zip");
}

export function StepPane({ state, onMove }: { state: WorkspaceState; onMove: (position: Position) => void }) {
  const { program, orderIndex, stepIndex } = state;
  const frame = useRef<HTMLIFrameElement>(null);
  const [downloadError, setDownloadError] = useState<string>();
  // Once it is open, the frame owns the position. `editors/viewer/src/host.ts` reads its name and posts each move.
  const result = useResult(
    async (signal) => {
      setDownloadError(undefined);
      const html = await callOrdersService(program, "renderPage", { orderIndex }, signal);
      return { html, name: `loopdsl-playground:order=${orderIndex + 1}&step=${stepIndex + 1}` };
    },
    [program],
  );

  useLayoutEffect(() => {
    function handleMessage({ source, data }: MessageEvent<{ order: number; step: number }>): void {
      if (source === frame.current?.contentWindow) onMove({ orderIndex: data.order, stepIndex: data.step });
    }
    addEventListener("message", handleMessage);
    return () => removeEventListener("message", handleMessage);
  });

  return (
    <ResultView result={result}>
      {(page) => (
        <>
          {/* A new frame for each page, since navigating a frame would add to the browser's history. */}
          <iframe
            key={page}
            ref={frame}
            title="Step through"
            sandbox="allow-scripts"
            name={page.name}
            srcdoc={page.html}
          />
          {downloadError && <ErrorMessage text={downloadError} />}
          <div class="actions">
            <button
              class="button"
              onClick={() => void downloadSlides(state).catch((error: Error) => setDownloadError(error.message))}
            >
              Download SVG
            </button>
            <button class="button" onClick={() => downloadFile("steps.html", page.html, "text/html")}>
              Download page
            </button>
          </div>
        </>
      )}
    </ResultView>
  );
}
