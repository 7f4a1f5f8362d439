// One server and one Chromium for a test file, with a new profile for each test.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { deflateRawSync } from "node:zlib";
import axe from "axe-core";
import type { BrowserContextOptions, Page } from "playwright-core";
import { launchChromium, waitForResult } from "../scripts/lib/browser";
import { startServer } from "../scripts/lib/server";

export const server = await startServer();
const browser = await launchChromium();
after(async () => {
  await browser.close();
  server.close();
});

/** Defines a test that also fails on an uncaught error or on a request to another origin. */
export function testPage(name: string, run: (page: Page) => Promise<void>, options: BrowserContextOptions = {}): void {
  void test(name, async () => {
    const context = await browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
    const violations: string[] = [];
    context.on("weberror", (error) => violations.push(error.error().message));
    context.on("request", (request) => {
      if (!/^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url())) violations.push(request.url());
    });
    try {
      await run(await context.newPage());
      assert.deepEqual(violations, []);
    } finally {
      await context.close();
    }
  });
}

/** Encodes `text` as the manual specifies, with none of the site's code. */
export const encodeText = (text: string) => deflateRawSync(text).toString("base64url");

export const formatProgramUrl = (text: string, fields = "lang=js") =>
  `${server.url}#v=1&${fields}&code=${encodeText(text)}`;

export const readProgram = (page: Page) =>
  page.locator(".cm-content").evaluate((content) => {
    const copy = content.cloneNode(true) as HTMLElement;
    copy.querySelectorAll(".hint").forEach((hint) => hint.remove());
    return [...copy.querySelectorAll(".cm-line")].map((line) => line.textContent).join("\n");
  });

/** Waits until the page lists `expectedOrders`, each with its lines joined by commas. */
export async function expectOrders(page: Page, expectedOrders: string[]): Promise<void> {
  const isListed = (expected: string[]) => {
    const cards = [...document.querySelectorAll('.result[aria-busy="false"] .order-list .order')];
    const orders = cards.map((card) => [...card.querySelectorAll(".line")].map((line) => line.textContent).join());
    return JSON.stringify(orders) === JSON.stringify(expected);
  };
  await page.waitForFunction(isListed, expectedOrders).catch(async () => {
    assert.fail(`expected ${JSON.stringify(expectedOrders)}, got: ${await page.getByRole("main").innerText()}`);
  });
}

export const clickButton = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();

export async function submitAnswer(page: Page, lines: string[]): Promise<void> {
  await waitForResult(page);
  await clickButton(page, "Clear");
  for (const name of lines) await page.locator(".line-pool").getByRole("button", { name, exact: true }).first().click();
  await clickButton(page, "Check");
  await waitForResult(page);
}

/** The step-through frame has accessibility tests of its own, in `editors/viewer`. */
export async function assertAccessible(page: Page): Promise<void> {
  await waitForResult(page);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run({ iframes: false })");
  const seriousViolations = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    seriousViolations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
    [],
  );
  assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), "the page scrolls sideways");
}
