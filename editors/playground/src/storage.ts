// What the site keeps in the browser. The key of each format ends in its version, except where the value holds that.

import type { Program } from "./core/protocol";
import { parseMode, validateProgram, type WorkspaceState } from "./links";

export const STORAGE_KEYS = {
  draft: "loopdsl.draft.1",
  puzzleSet: "loopdsl.puzzle-set.1",
  progress: "loopdsl.progress",
} as const;
type ItemName = keyof typeof STORAGE_KEYS;

/** The values that the browser refused to store. They last until the page closes. */
const unsavedItems = new Map<ItemName, string | null>();
let notifyErrorListener: (message: string | null) => void = () => {};

/** Calls `listener` with a message when a value could not be stored, and with `null` once all are stored. */
export function subscribeToStorageErrors(listener: (message: string | null) => void): void {
  notifyErrorListener = listener;
}

export function readItem(name: ItemName): string | null {
  if (unsavedItems.has(name)) return unsavedItems.get(name) ?? null;
  try {
    return localStorage.getItem(STORAGE_KEYS[name]);
  } catch {
    // Disabled storage holds nothing. The first write reports it.
    return null;
  }
}

/** Stores `value`, or removes the item for `null`. */
export function writeItem(name: ItemName, value: string | null): void {
  try {
    if (value === null) localStorage.removeItem(STORAGE_KEYS[name]);
    else localStorage.setItem(STORAGE_KEYS[name], value);
    unsavedItems.delete(name);
    if (unsavedItems.size === 0) notifyErrorListener(null);
  } catch (error) {
    unsavedItems.set(name, value);
    const cause = error instanceof DOMException && error.name === "QuotaExceededError" ? "full" : "disabled";
    notifyErrorListener(
      `The browser's storage is ${cause}, so your changes will be lost when this page closes. ` +
        "Keep a program with Share, and your progress with Export.",
    );
  }
}

/** Returns the result of `convert` for a stored JSON value, or `null` if there is none or it is invalid. */
function readJsonItem<T>(name: ItemName, convert: (value: unknown) => T): T | null {
  try {
    return convert(JSON.parse(readItem(name) ?? ""));
  } catch {
    return null;
  }
}

export const loadDraft = () =>
  readJsonItem("draft", (value): WorkspaceState => {
    const { program, mode } = value as Record<string, unknown>;
    return { program: validateProgram(program), mode: parseMode(mode), orderIndex: 0, stepIndex: 0 };
  });

export const saveDraft = ({ program, mode }: WorkspaceState) => writeItem("draft", JSON.stringify({ program, mode }));

export const loadPuzzleSet = () =>
  readJsonItem("puzzleSet", (value) => (value as unknown[]).map(validateProgram)) ?? [];

export const savePuzzleSet = (programs: Program[]) => writeItem("puzzleSet", JSON.stringify(programs));
