// Guessing, the course, practice and progress, in Chromium.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Page } from "playwright-core";
import { waitForResult } from "../scripts/lib/browser";
import { clickButton, formatProgramUrl, server, submitAnswer, testPage } from "./fixture";

const TICKS = 'Promise.resolve().then(() => console.log("promise"));\nprocess.nextTick(() => console.log("tick"));';

const runLoopdsl = (args: string[], input: string, homeDirectory: string) =>
  execFileSync(process.env.LOOPDSL ?? "loopdsl", args, {
    input,
    encoding: "utf8",
    env: { ...process.env, LOOPDSL_HOME: homeDirectory },
  });

/** Presses Tab until the focused element has `text`. */
async function tabTo(page: Page, text: string): Promise<void> {
  for (let pressCount = 0; pressCount < 40; pressCount++) {
    if ((await page.evaluate(() => document.activeElement?.textContent)) === text) return;
    await page.keyboard.press("Tab");
  }
  assert.fail(`Tab does not reach "${text}"`);
}

async function revealSolution(page: Page): Promise<void> {
  const button = page.getByRole("button", { name: /^(Hint|Show the answer)$/ });
  for (await waitForResult(page); await button.isVisible(); await waitForResult(page)) await button.click();
}

testPage("guessing hides the order, and diagnoses a wrong answer", async (page) => {
  await page.goto(formatProgramUrl(TICKS, "lang=js&mode=guess"));
  await submitAnswer(page, ["promise", "tick"]);
  await page.locator(".feedback .error").waitFor();
  assert.match(await page.locator(".feedback").innerText(), /nextTick/);
  assert.equal(await page.locator(".wrong").innerText(), "promise");
  assert.equal(await page.locator(".hint, .order-list").count(), 0);
  await submitAnswer(page, ["tick", "promise"]);
  await page.getByText("Right.").waitFor();
});

testPage("a guess can be made by keyboard alone", async (page) => {
  await page.goto(formatProgramUrl(TICKS));
  await waitForResult(page);
  await tabTo(page, "Orders");
  await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("Enter");
  await page.locator(".line-pool").waitFor();
  await tabTo(page, "tick");
  for (const nextFocus of ["promise", "Check", "Show every order"]) {
    await page.keyboard.press("Enter");
    await page.waitForFunction((text) => document.activeElement?.textContent === text, nextFocus);
  }
  await page.getByText("Right.").waitFor();
});

testPage("progress survives a reload, and moves to and from the command line", async (page) => {
  const homeDirectory = mkdtempSync(join(tmpdir(), "loopdsl-"));
  const progressPath = join(homeDirectory, "progress.json");
  await page.goto(`${server.url}#v=1&page=course`);
  await waitForResult(page);
  const listing = (await page.locator(".cm-line").allTextContents()).join("\n");
  await submitAnswer(page, runLoopdsl(["run", "-", "--lang", "js"], listing, homeDirectory).trim().split("\n"));
  await page.reload();
  await page.getByText(/^1 of \d+ solved/).waitFor();
  await page.getByRole("heading", { name: /The call stack 2\// }).waitFor();

  const [download] = await Promise.all([page.waitForEvent("download"), clickButton(page, "Export")]);
  await download.saveAs(progressPath);
  assert.match(runLoopdsl(["quiz", "--progress"], "", homeDirectory), /1 of \d+ solved/);

  page.on("dialog", (dialog) => void dialog.accept());
  await clickButton(page, "Reset");
  await page.getByText(/^0 of \d+ solved/).waitFor();
  await page.locator("input[type=file]").setInputFiles(progressPath);
  await page.getByText(/^1 of \d+ solved/).waitFor();

  const buffer = Buffer.from(readFileSync(progressPath, "utf8").slice(0, 30));
  await page.locator("input[type=file]").setInputFiles({ name: "cut.json", mimeType: "application/json", buffer });
  await page.getByRole("alert").getByText("cut.json is damaged").waitFor();
  await page.reload();
  await page.getByText(/^1 of \d+ solved/).waitFor();
  rmSync(homeDirectory, { recursive: true });
});

testPage("damaged progress is reported, and never overwritten", async (page) => {
  await page.goto(server.url);
  await page.evaluate(() => localStorage.setItem("loopdsl.progress", "{"));
  await page.getByRole("link", { name: "Course" }).click();
  await page.getByRole("alert").getByText("not being saved").waitFor();
  await revealSolution(page);
  assert.equal(await page.evaluate(() => localStorage.getItem("loopdsl.progress")), "{");
});

testPage("every puzzle of the course opens", async (page) => {
  await page.goto(`${server.url}#v=1&page=course`);
  await waitForResult(page);
  const fragments = await page
    .locator(".puzzle-links a")
    .evaluateAll((links) => links.map((a) => a.getAttribute("href")));
  assert.ok(fragments.length > 50);
  for (const fragment of fragments) {
    await page.evaluate((hash) => (location.hash = hash), fragment!);
    await page.locator(`.puzzle-links a[href="${fragment}"][aria-current="true"]`).waitFor();
  }
});

testPage("practice generates one puzzle after another", async (page) => {
  await page.goto(`${server.url}#v=1&page=practice&topic=promises`);
  for (const askedCount of [1, 2]) {
    await revealSolution(page);
    await page.getByText(`0 of ${askedCount} right`).waitFor();
    await clickButton(page, "Next puzzle");
  }
});
