// Loads each page in real Chromium, clicks with real input events, and compares the output with the prediction.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launchChromium, runLoopdsl } from "./chromium";

const PAGE_DIRECTORIES = ["../../tests/cases/pages", "../../examples/course/13-browser"];
const RUN_COUNT = Number(process.env.RUN_COUNT ?? 2);

const browser = await launchChromium();
after(() => browser.close());

/** Returns the lines that the page at `path` prints or alerts, with a mouse click for each of its `@click` lines. */
async function runPage(path: string): Promise<string[]> {
  const page = await browser.newPage({ offline: true });
  const lines: string[] = [];
  page.on("console", (message) => message.type() === "log" && lines.push(message.text()));
  page.on("dialog", (dialog) => {
    lines.push(dialog.message());
    void dialog.dismiss();
  });
  // This timer is set after the page's own, so it runs after them.
  const waitForTimers = () => page.evaluate("new Promise((resolve) => setTimeout(resolve, 100))");
  await page.goto(pathToFileURL(path).href);
  await waitForTimers();
  for (const [, selector] of readFileSync(path, "utf8").matchAll(/@click (.+?)(?: -->)?$/gm)) {
    const box = await page.locator(selector).first().boundingBox();
    assert.ok(box, `${selector} is not visible`);
    await page.mouse.click(box.x + box.width / 2, box.y + box.height / 2);
    await waitForTimers();
  }
  await page.close();
  return lines;
}

for (const directory of PAGE_DIRECTORIES) {
  const fileNames = readdirSync(directory).filter((fileName) => fileName.endsWith(".html"));
  assert.ok(fileNames.length > 0, `${directory} has no pages`);
  for (const path of fileNames.map((fileName) => resolve(join(directory, fileName)))) {
    void test(basename(path), async (context) => {
      const prediction = JSON.parse(runLoopdsl(["predict", "--json", path])) as { orders: { stdout: string[] }[] };
      const predictedOrders = prediction.orders.map((order) => order.stdout.join(" | "));
      const actualOrders = new Set<string>();
      for (let runIndex = 0; runIndex < RUN_COUNT; runIndex++) actualOrders.add((await runPage(path)).join(" | "));
      for (const order of actualOrders) assert.ok(predictedOrders.includes(order), `Chromium printed: ${order}`);
      context.diagnostic(`Chromium printed ${actualOrders.size} of ${predictedOrders.length} predicted orders`);
    });
  }
}
