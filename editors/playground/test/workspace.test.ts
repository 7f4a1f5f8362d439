// Editing, the results, drafts and recovery, in Chromium.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { pasteProgram, waitForResult } from "../scripts/lib/browser";
import { startServer } from "../scripts/lib/server";
import {
  assertAccessible,
  clickButton,
  expectOrders,
  formatProgramUrl,
  readProgram,
  server,
  testPage,
} from "./fixture";

const RACE = 'setTimeout(() => console.log("t"));\nsetImmediate(() => console.log("i"));';
const TICKS = 'Promise.resolve().then(() => console.log("promise"));\nprocess.nextTick(() => console.log("tick"));';
const EXAMPLE_PREFIX = "start,tick,after await,microtask,then";
const EXAMPLE_ORDERS = [`${EXAMPLE_PREFIX},timeout,immediate`, `${EXAMPLE_PREFIX},immediate,timeout`];

const getEditor = (page: Page) => page.getByRole("textbox", { name: "Program" });

async function assertRecovers(page: Page): Promise<void> {
  await pasteProgram(page, RACE);
  await expectOrders(page, ["i,t", "t,i"]);
}

testPage("opens on an example with its orders, hints and hovers", async (page) => {
  await page.goto(server.url);
  await expectOrders(page, EXAMPLE_ORDERS);
  await page.locator(".hint", { hasText: "check" }).waitFor();
  await getEditor(page).press("ControlOrMeta+Home");
  await page.keyboard.press("ControlOrMeta+k");
  await page.locator(".hover", { hasText: "timers" }).waitFor();
});

testPage("every example runs", async (page) => {
  await page.goto(server.url);
  const fragments = await page.locator("#examples a").evaluateAll((links) => links.map((a) => a.getAttribute("href")!));
  assert.ok(fragments.length > 20);
  for (const fragment of fragments) {
    const previousWorkspace = await page.getByRole("main").elementHandle();
    await page.goto(server.url + fragment);
    await previousWorkspace.waitForElementState("hidden");
    await page.locator(".order-list").waitFor();
  }
});

testPage("an edit updates the orders, and the draft survives a reload", async (page) => {
  await page.goto(server.url);
  await pasteProgram(page, TICKS);
  await expectOrders(page, ["tick,promise"]);
  await page.keyboard.type(' console.log("é😀")');
  await page.reload();
  await expectOrders(page, ["é😀,tick,promise"]);
  await page.getByLabel("Language").selectOption("mjs");
  await expectOrders(page, ["é😀,promise,tick"]);
});

testPage("pasted text is cleaned and its language detected, and Undo restores it", async (page) => {
  await page.goto(server.url);
  const pastedText = "Try this:\n```\ntick { log “second” }\nlog “first”\n```";
  await pasteProgram(page, pastedText);
  await expectOrders(page, ["first,second"]);
  assert.equal(await readProgram(page), 'tick { log "second" }\nlog "first"');
  assert.equal(await page.getByLabel("Language").inputValue(), "loop");
  await page.getByText("Pasting removed").waitFor();
  await page.keyboard.press("ControlOrMeta+z");
  assert.equal(await readProgram(page), pastedText);
});

testPage("an HTML page runs in the browser runtime, with its click", async (page) => {
  const html = `<!doctype html>
<!-- @click #go -->
<button id="go"></button>
<script>
document.querySelector("#go").addEventListener("click", () => console.log("click"));
console.log("script");
</script>`;
  await page.goto(formatProgramUrl(html, "lang=html"));
  await expectOrders(page, ["script,click"]);
});

testPage("a quick fix applies at its position after multi-byte text", async (page) => {
  await page.goto(formatProgramUrl('log "é😀"; let count = 1; log cuont', "lang=loop"));
  await page.getByRole("list", { name: "Problems" }).locator(".button").click();
  await expectOrders(page, ["é😀,1"]);
});

testPage("a selected pair of lines is explained, and its calls are highlighted", async (page) => {
  await page.goto(formatProgramUrl(TICKS));
  await clickButton(page, "tick");
  await clickButton(page, "promise");
  await page.locator(".why h4", { hasText: /"tick".*before.*"promise"/ }).waitFor();
  await page.locator(".cited", { hasText: "nextTick" }).waitFor();
});

testPage("the runtime can be chosen, and all can be compared", async (page) => {
  const timers = 'timeout 5 { log 1; tick { log "tick" } }\ntimeout 5 { log 2 }';
  await page.goto(formatProgramUrl(timers, "lang=loop"));
  await page.getByLabel("Runtime", { exact: true }).selectOption("node10");
  await page.locator(".order", { hasText: "12tick" }).waitFor();
  await page.getByRole("tab", { name: "Runtimes" }).click();
  await page.getByText("since Node 11").waitFor();
});

testPage("a link restores the order and the step, and the order downloads as an SVG", async (page) => {
  await page.goto(server.url);
  await pasteProgram(page, RACE);
  await expectOrders(page, ["i,t", "t,i"]);
  await clickButton(page, "Step through order 2");
  const frame = page.frameLocator("iframe");
  await frame.getByText("Step 1 of").click();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  await frame.getByText("Step 3 of").waitFor();
  const [download] = await Promise.all([page.waitForEvent("download"), clickButton(page, "Download SVG")]);
  assert.match(readFileSync(await download.path(), "utf8"), /<svg[^]*order 2 of 2/);

  await clickButton(page, "Share");
  const link = await page.getByLabel("Link").inputValue();
  await page.goto("about:blank");
  await page.goto(link);
  await frame.getByText("Step 3 of").waitFor();
  await frame.getByText("Order 2 of 2").waitFor();
});

testPage("works offline after the first visit", async (page) => {
  const temporaryServer = await startServer();
  await page.goto(temporaryServer.url);
  await page.evaluate(() => navigator.serviceWorker.ready);
  temporaryServer.close();
  await page.reload();
  await assertRecovers(page);
  await page.goto(`${temporaryServer.url}index.html?embed#v=1&page=course`);
  await page.locator(".line-pool button").first().waitFor();
});

testPage("an endless program gets a message, and an edit during its search is not delayed", async (page) => {
  await page.goto(formatProgramUrl("console.log(1); for (;;) {}"));
  await page.getByText("Still running at the limit", { exact: true }).waitFor();
  await pasteProgram(page, "for (let i = 0; ; i++) Math.sqrt(i)");
  await assertRecovers(page);
});

testPage("a stack overflow gets a message", async (page) => {
  await page.goto(formatProgramUrl("function recurse() { recurse(); }\nrecurse();"));
  await page
    .getByText(/recurses deeper|Maximum call stack/)
    .first()
    .waitFor();
  await assertRecovers(page);
});

testPage("a Worker that crashes is replaced", async (page) => {
  await page.goto(server.url);
  await expectOrders(page, EXAMPLE_ORDERS);
  await page.locator('.why[aria-busy="false"]').waitFor();
  for (const worker of page.workers()) await worker.evaluate("onmessage = () => { throw new Error('injected') }");
  await page.getByLabel("Runtime", { exact: true }).selectOption("node22");
  await page.getByRole("alert").getByText("The engine crashed").waitFor();
  await assertRecovers(page);
});

testPage("full storage is reported", async (page) => {
  await page.goto(server.url);
  await page.evaluate(() => {
    for (let length = 1 << 23; length > 0; length >>= 1) {
      try {
        localStorage.setItem(String(length), "x".repeat(length));
      } catch {
        continue;
      }
    }
  });
  await assertRecovers(page);
  await page.getByRole("alert").getByText("storage is full").waitFor();
});

testPage("disabled storage is reported", async (page) => {
  await page.addInitScript(() => {
    const get = () => {
      throw new DOMException("Access is denied", "SecurityError");
    };
    Object.defineProperty(window, "localStorage", { get });
  });
  await page.goto(server.url);
  await assertRecovers(page);
  await page.getByRole("alert").getByText("storage is disabled").waitFor();
});

for (const colorScheme of ["light", "dark"] as const) {
  for (const width of [1440, 400]) {
    testPage(
      `axe finds no serious violation in the ${colorScheme} scheme at ${width} px`,
      async (page) => {
        await page.goto(server.url);
        await expectOrders(page, EXAMPLE_ORDERS);
        await assertAccessible(page);
        for (const name of ["Step through", "Runtimes", "Guess first"]) {
          await page.getByRole("tab", { name }).click();
          await assertAccessible(page);
        }
        await clickButton(page, "Share");
        await assertAccessible(page);
        await page.goto(formatProgramUrl("let count = 1; log cuont", "lang=loop"));
        await page.getByRole("list", { name: "Problems" }).waitFor();
        await assertAccessible(page);
        for (const name of ["Course", "Practice"]) {
          await page.getByRole("link", { name }).click();
          await page.getByRole("complementary", { name }).waitFor();
          await waitForResult(page);
          await page.locator(".line-pool button").first().click();
          await clickButton(page, "Check");
          await assertAccessible(page);
        }
      },
      { colorScheme, viewport: { width, height: 900 } },
    );
  }
}
