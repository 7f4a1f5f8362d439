// A smoke test in an unmodified Firefox, which Playwright cannot drive.

import assert from "node:assert/strict";
import { test } from "node:test";
import puppeteer from "puppeteer-core";
import { findExecutable } from "../scripts/lib/browser";
import { startServer } from "../scripts/lib/server";

void test("Firefox edits, steps, guesses, reloads offline and survives a stack overflow", async (context) => {
  const server = await startServer();
  context.after(() => server.close());
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: findExecutable("firefox-esr"),
    extraPrefsFirefox: { "network.dns.disabled": true },
  });
  context.after(() => browser.close());
  const page = await browser.newPage();
  const waitForText = (text: string) =>
    page.waitForFunction((expected) => document.querySelector("main")?.textContent?.includes(expected), {}, text);
  async function replaceProgram(text: string): Promise<void> {
    await page.focus(".cm-content");
    await page.keyboard.down("Control");
    await page.keyboard.press("a");
    await page.keyboard.up("Control");
    await page.keyboard.type(text);
  }

  await page.goto(server.url);
  await waitForText("2 orders on node24");
  await replaceProgram("const f = () => f(); f()");
  await page.waitForFunction(() => /recurses deeper|Maximum call stack/.test(document.body.innerText));
  await replaceProgram("process.nextTick(console.log, 2); console.log(1)");
  await page.waitForFunction(() => document.querySelector(".order ol")?.textContent === "12");

  await page.click("#tab-step");
  const frame = await (await page.waitForSelector("iframe"))!.contentFrame();
  await frame.waitForSelector("::-p-text(Step 1 of)");

  await page.click("#tab-guess");
  await page.evaluate(async () => void (await navigator.serviceWorker.ready));
  server.close();
  await page.reload();
  for (const line of ["1", "2"]) await page.locator(`.line-pool button::-p-text(${line})`).click();
  await page.locator("button::-p-text(Check)").click();
  const feedback = await page.waitForSelector(".feedback p");
  assert.equal(await feedback!.evaluate((paragraph) => paragraph.textContent?.trim()), "Right.");
});
