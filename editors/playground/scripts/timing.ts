// Measures the built site in Chromium, and prints the results as JSON for benches/playground.py. Times are in ms.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { launchChromium, pasteProgram, waitForResult } from "./lib/browser";
import { startServer } from "./lib/server";

const LOAD_COUNT = 5;
const EDIT_COUNT = 60;
const KEYSTROKE_INTERVAL_MS = 120;
const ENDLESS_PROGRAM = "for (let i = 0; ; i++) Math.sqrt(i); // ";

const getPercentile = (values: number[], fraction: number) =>
  values.toSorted((left, right) => left - right)[Math.ceil(values.length * fraction) - 1];

const server = await startServer();

/** Returns the time from the start of a navigation, in a new browser, until the orders are in the document. */
async function measureColdLoad(): Promise<number> {
  const browser = await launchChromium();
  const page = await browser.newPage();
  await page.addInitScript(() => {
    const markAnswer = () => document.querySelector(".order-list") && performance.mark("answer");
    new MutationObserver(markAnswer).observe(document, { childList: true, subtree: true });
  });
  await page.goto(server.url);
  await page.locator(".order-list").waitFor();
  const duration = await page.evaluate(() => performance.getEntriesByName("answer")[0].startTime);
  await browser.close();
  return duration;
}

/** Types into a string that the example prints. Returns each time from the key until the orders show the change. */
async function measureEdits(page: Page): Promise<number[]> {
  await page.locator(".cm-line", { hasText: "nextTick" }).click({ position: { x: 4, y: 8 } });
  for (const key of ["End", "ArrowLeft", "ArrowLeft", "ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
  await page.evaluate(() => {
    let keyTime = 0;
    addEventListener("keydown", (event) => (keyTime = event.timeStamp), true);
    const options = { childList: true, characterData: true, subtree: true };
    const recordEdit = () => performance.measure("edit", { start: keyTime });
    new MutationObserver(recordEdit).observe(document.querySelector(".order-list")!, options);
  });
  for (let editIndex = 0; editIndex < EDIT_COUNT; editIndex++) {
    await page.keyboard.press(editIndex % 6 < 3 ? "x" : "Backspace");
    await page.waitForFunction((count) => performance.getEntriesByName("edit").length > count, editIndex);
    await page.waitForTimeout(KEYSTROKE_INTERVAL_MS);
  }
  return page.evaluate(() => performance.getEntriesByName("edit").map((entry) => entry.duration));
}

/** Types while each key starts a search that uses its whole budget. Returns each time from the key to the next frame. */
async function measureTypingDuringSearch(page: Page): Promise<number[]> {
  await pasteProgram(page, ENDLESS_PROGRAM);
  await page.evaluate(() => {
    const recordFrame = ({ timeStamp }: Event) =>
      requestAnimationFrame(() => performance.measure("frame", { start: timeStamp }));
    addEventListener("keydown", recordFrame, true);
  });
  await page.keyboard.type("x".repeat(EDIT_COUNT), { delay: KEYSTROKE_INTERVAL_MS });
  return page.evaluate(() => performance.getEntriesByName("frame").map((entry) => entry.duration));
}

const loadDurations = [];
for (let loadIndex = 0; loadIndex < LOAD_COUNT; loadIndex++) loadDurations.push(await measureColdLoad());

const browser = await launchChromium();
const page = await browser.newPage();
await page.goto(server.url);
await waitForResult(page);
const editDurations = await measureEdits(page);
const frameDurations = await measureTypingDuringSearch(page);
await browser.close();
server.close();

const gzippedSizes = readdirSync("dist").map((name) => gzipSync(readFileSync(join("dist", name))).length);
console.log(
  JSON.stringify({
    gzippedBytes: gzippedSizes.reduce((sum, size) => sum + size),
    coldLoadMedian: getPercentile(loadDurations, 0.5),
    editMedian: getPercentile(editDurations, 0.5),
    editP95: getPercentile(editDurations, 0.95),
    typingP95: getPercentile(frameDurations, 0.95),
  }),
);
