// The page that `loopdsl view` writes, in real Chromium with the network off.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import type { BrowserContextOptions, Page } from "playwright-core";
import { launchChromium, runLoopdsl } from "./chromium";

const PUZZLE = `timeout 10 { log "timer"; promise { log "nested" } }
timeout 50 { log "later" }
promise { log "promise" } then { log "then" }
tick { log "tick" }
close { log "first closed" }
close { log "second closed" }
// @slack 0`;
const RACE = `timeout 0 { log "timeout" }\nimmediate { log "immediate" }`;

const outputDirectory = mkdtempSync(join(tmpdir(), "loopdsl-viewer-"));
const browser = await launchChromium();
const context = await browser.newContext({ offline: true, reducedMotion: "reduce" });
let pageErrors: string[] = [];

afterEach(async () => {
  await Promise.all(context.pages().map((page) => page.close()));
  const recordedErrors = pageErrors;
  pageErrors = [];
  assert.deepEqual(recordedErrors, []);
});
after(async () => {
  await browser.close();
  rmSync(outputDirectory, { recursive: true });
});

function writePage(name: string, program: string, output = "page.html"): string {
  writeFileSync(join(outputDirectory, name), program);
  runLoopdsl(["view", join(outputDirectory, name), "-o", join(outputDirectory, output)]);
  return pathToFileURL(join(outputDirectory, output)).href;
}

async function openPage(url: string, prepare?: (page: Page) => Promise<unknown>): Promise<Page> {
  const page = await context.newPage();
  page.setDefaultTimeout(15_000);
  page.on("pageerror", (error) => pageErrors.push(error.message));
  page.on("console", (message) => message.type() === "error" && pageErrors.push(message.text()));
  page.on("request", (request) => request.isNavigationRequest() || pageErrors.push(`requested ${request.url()}`));
  await prepare?.(page);
  await page.goto(url);
  return page;
}

async function pressKeys(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

async function readTexts(page: Page, selector: string): Promise<string[]> {
  return (await page.locator(selector).allTextContents()).map((readText) => readText.trim());
}

const readText = async (page: Page, selector: string) => (await readTexts(page, selector)).join(" | ");
const readQueue = (page: Page, name: string) => readText(page, `[data-queue="${name}"] .chip`);
const readOutput = (page: Page) => readText(page, ".printed samp");
const readActivePhase = (page: Page) => readText(page, ".phase[aria-current]");
const readStepNumber = async (page: Page) => Number(await page.getByRole("slider").getAttribute("aria-valuenow"));

void test("each step looks the same going back as going forward", async () => {
  const page = await openPage(writePage("race.loop", RACE));
  const stepCount = Number(await page.getByRole("slider").getAttribute("aria-valuemax"));
  const snapshots = [await readText(page, "main")];
  while (snapshots.length < stepCount)
    snapshots.push(await pressKeys(page, "ArrowRight").then(() => readText(page, "main")));
  assert.equal(new Set(snapshots).size, stepCount);
  assert.equal(await readOutput(page), "immediate | timeout");
  for (const expected of snapshots.reverse().slice(1)) {
    await pressKeys(page, "ArrowLeft");
    assert.equal(await readText(page, "main"), expected);
  }
});

void test("the queues, the stack, the ring and the clock at chosen steps", async () => {
  const page = await openPage(writePage("puzzle.loop", PUZZLE));
  await pressKeys(page, "Shift+ArrowRight", "ArrowLeft");
  assert.equal(await readQueue(page, "nextTick"), "tick line 4");
  assert.equal(await readQueue(page, "microtasks"), "promise line 3");
  assert.equal(await readQueue(page, "promises"), "then line 3");
  assert.equal(await readQueue(page, "timers"), "timeout line 1 due 10 ms | timeout line 2 due 50 ms");
  assert.equal(await readText(page, ".delay"), "10 ms list | 50 ms list");
  assert.equal(await readQueue(page, "close"), "close line 6 | close line 5");
  await pressKeys(page, "ArrowRight");
  assert.deepEqual([await readText(page, ".stack .chip"), await readQueue(page, "nextTick")], ["tick line 4", ""]);
  await pressKeys(page, "L", "L", "L", "L");
  assert.equal(await readOutput(page), "tick | promise | then | second closed");
  assert.deepEqual([await readActivePhase(page), await readText(page, "[aria-current] mark")], ["close", "log"]);
  await pressKeys(page, "T");
  assert.equal(await readText(page, ".ring .aside"), "turn 2");
  await page.getByRole("button", { name: "later" }).click();
  assert.deepEqual([await readActivePhase(page), await readText(page, ".clock")], ["timers", "50 ms"]);
});

void test("a line of output leads to its step and the chain of callbacks behind it", async () => {
  const page = await openPage(writePage("puzzle.loop", PUZZLE));
  await page.getByRole("button", { name: "nested" }).click();
  assert.equal(await readText(page, ".caption p"), 'Line 1 prints "nested".');
  assert.equal(await readText(page, ".chain button"), "queued by timeout line 1 | queued by script");
  await page.getByRole("button", { name: "queued by script" }).click();
  assert.equal(await readStepNumber(page), 2);
});

void test("orders are switched at the step where they part, and a reload keeps the place", async () => {
  const page = await openPage(writePage("race.loop", RACE));
  await pressKeys(page, "R");
  assert.equal(await readText(page, ".stack .chip"), "immediate line 2");
  assert.match(await readText(page, ".race.here p"), /differs from order 2 from here on.*checks its timers/);
  await page.getByRole("button", { name: "Follow order 2" }).click();
  assert.equal(await readText(page, ".stack .chip"), "timeout line 1");
  await page.waitForURL(/order=2/);
  await page.reload();
  assert.equal(await readText(page, ".stack .chip"), "timeout line 1");
  await pressKeys(page, "End");
  assert.equal(await readOutput(page), "timeout | immediate");
  await page.getByRole("button", { name: "Order 2 of 2" }).focus();
  await pressKeys(page, "Enter", "Shift+Tab", "Enter");
  assert.equal(await readText(page, ".stack .chip"), "immediate line 2");
  assert.match(await readText(page, ":focus"), /^Order 1 of 2/);
});

void test("it plays, scrubs, and moves an item unless motion is reduced", async () => {
  const page = await openPage(writePage("race.loop", RACE));
  const listAnimatedChips = () =>
    page.evaluate(async () => {
      dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
      await Promise.resolve();
      return [...document.querySelectorAll(".flying b")].map((chip) => chip.textContent);
    });
  assert.deepEqual(await listAnimatedChips(), []);
  await page.emulateMedia({ reducedMotion: "no-preference" });
  assert.deepEqual(await listAnimatedChips(), ["immediate"]);
  await pressKeys(page, "Space");
  await page.locator('[aria-valuenow="5"]').waitFor();
  const slider = page.getByRole("slider");
  await slider.click({ position: { x: 1, y: 30 } });
  assert.deepEqual([await readStepNumber(page), await page.getByRole("button", { name: "Play" }).count()], [1, 1]);
});

void test("markup in a name, the source or the output stays text", async () => {
  const markup = "</script><img src=x onerror=alert(1)>]]><!--";
  const program = `log "${markup}"\nlog "]]><a/>&"`;
  const page = await openPage(writePage("<i>&amp;.loop", program));
  await pressKeys(page, "L");
  assert.deepEqual([await readOutput(page), await readText(page, "h1")], [markup, "<i>&amp;.loop"]);
  assert.deepEqual(await readTexts(page, ".source code"), program.split("\n"));
  assert.equal(await page.locator("img").count(), 0);
  writePage("a.loop", program, "picture.svg");
  const parsed = await page.evaluate(
    (svg) => {
      const { documentElement } = new DOMParser().parseFromString(svg, "image/svg+xml");
      return [documentElement.querySelectorAll("parsererror, a, img, script").length, documentElement.textContent];
    },
    readFileSync(join(outputDirectory, "picture.svg"), "utf8"),
  );
  assert.ok(parsed[0] === 0 && String(parsed[1]).includes("]]><a/>&"));
});

void test("in an editor it selects each step's source, in whichever file, and keeps its step", async () => {
  writeFileSync(join(outputDirectory, "lib.js"), `exports.later = () => { "😀"; setImmediate(() => {}); };`);
  const url = writePage("main.js", `require("./lib.js").later();`);
  const editor = `window.sent = []; window.acquireVsCodeApi = () => ({
    getState: () => JSON.parse(window.name || "null"),
    setState: (state) => (window.name = JSON.stringify(state)),
    postMessage: (message) => sent.push(message),
  })`;
  const page = await openPage(url, (page) => page.addInitScript(editor));
  await pressKeys(page, "Shift+ArrowRight");
  const location = { line: 1, column: 31, endLine: 1, endColumn: 43 };
  assert.deepEqual(await page.evaluate("sent"), [{ type: "select", file: "lib.js", isMain: false, ...location }]);
  await page.reload();
  assert.deepEqual([await readText(page, "mark"), await page.evaluate("sent")], ["setImmediate", []]);
  assert.equal(await readText(page, "[aria-pressed=true]"), "lib.js");
});

void test("the browser's loop has its own ring and queues", async () => {
  const page = await openPage(writePage("a.loop", `// @runtime browser\nframe { log 1 }`));
  assert.equal(await readText(page, ".phase"), "task | microtasks | frames | render");
  await pressKeys(page, "ArrowRight");
  assert.equal(await readQueue(page, "frames"), "frame line 2");
  await pressKeys(page, "End", "ArrowLeft");
  assert.equal(await readActivePhase(page), "render");
});

void test("a long run draws only what is in sight", async () => {
  const page = await openPage(writePage("a.loop", `for i in 0..3000 { immediate { log i } }`));
  await pressKeys(page, "Shift+ArrowRight");
  assert.equal(await readText(page, '[data-queue="immediates"] .more'), "2,989 more");
  await pressKeys(page, "End");
  assert.equal((await readTexts(page, ".printed samp")).at(-1), "2999");
  assert.ok((await page.locator("*").count()) < 1000);
});

void test("the lines that are still to be printed can be hidden", async () => {
  const path = join(outputDirectory, "hidden.html");
  runLoopdsl(["view", "-", "--hide-output", "-o", path], RACE);
  const page = await openPage(pathToFileURL(path).href);
  assert.equal(await readText(page, ".output samp"), "");
  await pressKeys(page, "L");
  assert.equal(await readText(page, ".output samp"), "immediate");
  await page.getByRole("button", { name: "Hide rest" }).click();
  assert.equal(await readText(page, ".output samp"), "immediate | timeout");
});

const viewports: [BrowserContextOptions["colorScheme"], number][] = [
  ["light", 1280],
  ["dark", 400],
];
for (const [colorScheme, width] of viewports) {
  void test(`it fits and passes axe's checks, ${colorScheme} at ${width} pixels`, async () => {
    const page = await openPage(writePage("a.loop", `${RACE}\n${PUZZLE.replace("@slack 0", "")}`));
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    await pressKeys(page, "L");
    assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    await page.evaluate(axe.source);
    const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ preload: false })");
    assert.deepEqual(
      violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`)),
      [],
    );
  });
}
