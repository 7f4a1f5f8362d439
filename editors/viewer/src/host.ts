// Where the page is shown: in a browser, in a frame of the playground, or in a webview of VS Code.

import { page, type SourceLocation } from "./data";

export interface Position {
  order: number;
  step: number;
}

interface WebviewApi {
  getState(): Partial<Position> | undefined;
  setState(state: Position): void;
  postMessage(message: unknown): void;
}

declare const acquireVsCodeApi: (() => WebviewApi) | undefined;

const webviewApi = typeof acquireVsCodeApi === "function" ? acquireVsCodeApi() : undefined;

/** The playground gives its frame this prefix and the initial position as a name, since the frame has no URL. */
const PLAYGROUND_NAME_PREFIX = "loopdsl-playground:";
const isInPlayground = window.name.startsWith(PLAYGROUND_NAME_PREFIX);

/** Whether an editor or the playground shows the page, and decides its theme. */
export const isInEditor = webviewApi !== undefined || isInPlayground;

/** Browsers limit how often a page may change its URL. */
const URL_UPDATE_DELAY_MS = 200;
let urlUpdateTimer: number | undefined;

/** Returns the position before a reload, or the one in a link. It counts from 0 here, and from 1 in the URL. */
export function loadPosition(): Partial<Position> & { orderText?: string } {
  if (webviewApi) return webviewApi.getState() ?? {};
  const fields = new URLSearchParams(
    isInPlayground ? window.name.slice(PLAYGROUND_NAME_PREFIX.length) : location.hash.slice(1),
  );
  const parseIndex = (name: string) =>
    /^[1-9]\d*$/.test(fields.get(name) ?? "") ? Number(fields.get(name)) - 1 : undefined;
  return { order: parseIndex("order"), step: parseIndex("step"), orderText: fields.get("order") ?? undefined };
}

/** Saves `position` for a reload, and has the editor select `sourceLocation`. */
export function savePosition(position: Position, sourceLocation: SourceLocation | null): void {
  if (isInPlayground) return parent.postMessage(position, "*");
  if (!webviewApi) {
    clearTimeout(urlUpdateTimer);
    const fragment = `#order=${position.order + 1}&step=${position.step + 1}`;
    urlUpdateTimer = window.setTimeout(() => history.replaceState(history.state, "", fragment), URL_UPDATE_DELAY_MS);
    return;
  }
  webviewApi.setState(position);
  if (sourceLocation) {
    const { fileIndex, ...range } = sourceLocation;
    webviewApi.postMessage({ type: "select", ...range, file: page.files[fileIndex].name, isMain: fileIndex === 0 });
  }
}

/** Applies `theme`, and stores it in the history entry, which survives a reload and needs no access to storage. */
export function saveTheme(theme: "light" | "dark"): void {
  document.documentElement.style.colorScheme = theme;
  history.replaceState({ theme }, "");
}

/** Applies the theme that was chosen before a reload, if there is one. */
export function restoreTheme(): void {
  const theme = (history.state as { theme?: string } | null)?.theme;
  if (theme) document.documentElement.style.colorScheme = theme;
}
