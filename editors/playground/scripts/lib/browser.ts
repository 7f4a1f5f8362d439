// The browsers that the tests and the benchmark drive, and the actions that they share.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, type Browser, type Page } from "playwright-core";

export function findExecutable(name: string): string {
  const paths = (process.env.PATH ?? "").split(delimiter).map((directory) => join(directory, name));
  const executablePath = paths.find((path) => existsSync(path));
  if (!executablePath) throw new Error(`\`${name}\` is not on PATH`);
  return executablePath;
}

/** Starts a Chromium that can reach no host but the loopback address. */
export const launchChromium = (): Promise<Browser> =>
  chromium.launch({
    executablePath: findExecutable("chromium"),
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });

/** Waits until the results belong to the current program. */
export const waitForResult = (page: Page) => page.locator('.result[aria-busy="false"]').waitFor();

/** Replaces the program with `text`, as a paste does. */
export async function pasteProgram(page: Page, text: string): Promise<void> {
  const editor = page.getByRole("textbox", { name: "Program" });
  await editor.press("ControlOrMeta+a");
  await editor.evaluate((element, pastedText) => {
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", pastedText);
    element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true, cancelable: true }));
  }, text);
}
