// Links, which are untrusted, in Chromium.

import assert from "node:assert/strict";
import { pasteProgram, waitForResult } from "../scripts/lib/browser";
import { clickButton, encodeText, expectOrders, formatProgramUrl, server, submitAnswer, testPage } from "./fixture";

testPage("opening and editing a link leaves the draft unchanged", async (page) => {
  await page.goto(server.url);
  await pasteProgram(page, 'console.log("draft")');
  await expectOrders(page, ["draft"]);
  await page.goto(formatProgramUrl('console.log("link")'));
  await expectOrders(page, ["link"]);
  const originalUrl = page.url();
  await pasteProgram(page, 'console.log("edited link")');
  await page.waitForURL((url) => url.href !== originalUrl);
  await page.reload();
  await expectOrders(page, ["edited link"]);
  await page.getByRole("link", { name: "Back to my draft" }).click();
  await expectOrders(page, ["draft"]);
});

testPage("the text of a hostile link stays text, and its program sees nothing of the page", async (page) => {
  const markup = "</script><img id=injected src=x onerror=alert(1)><a id=injected href=x>[a](x)</a>";
  const text = `// @title ${markup}
// @hint ${markup}
console.log(${JSON.stringify(markup)});
console.log(typeof __rquickjs_host_now_us, typeof importScripts);`;
  page.on("dialog", () => assert.fail("a script of the link ran"));
  const assertNoMarkup = async () => {
    await waitForResult(page);
    for (const frame of page.frames()) assert.equal(await frame.locator("#injected").count(), 0);
  };
  await page.goto(formatProgramUrl(text));
  await expectOrders(page, [`${markup},undefined undefined`]);
  await page.locator(".order .line").first().click();
  await page.locator('.why[aria-busy="false"]').waitFor();
  await page
    .locator(".cm-line")
    .nth(2)
    .click({ position: { x: 78, y: 10 } });
  await page.keyboard.press("ControlOrMeta+k");
  await page.locator(".hover").waitFor();
  await assertNoMarkup();
  await page.getByRole("tab", { name: "Step through" }).click();
  await page.frameLocator("iframe").getByRole("main").waitFor();
  await assertNoMarkup();
  await page.goto(`${server.url}#v=1&set=${encodeText(JSON.stringify([{ text, language: "js" }]))}`);
  await clickButton(page, "Hint");
  await page.locator(".feedback").getByText(markup).waitFor();
  await assertNoMarkup();
});

testPage("an invalid link gets a message", async (page) => {
  const code = encodeText("log 1; ".repeat(100));
  const expectedMessages = {
    [`v=2&lang=loop&code=${code}`]: "version",
    [`v=1&lang=loop&code=${code.slice(0, -6)}`]: "damaged",
    [`v=1&lang=loop&code=%%%`]: "damaged",
    [`v=1&lang=constructor&code=${code}`]: "language is unknown",
    [`v=1&lang=loop&runtime=deno&code=${code}`]: "runtime is unknown",
    [`v=1&lang=loop&code=${encodeText(" ".repeat(1 << 27))}`]: "larger than",
    [`v=1&set=${encodeText("[null]")}`]: "no program",
    "v=1&page=course&puzzle=unknown": "no puzzle named",
  };
  for (const [fragment, message] of Object.entries(expectedMessages)) {
    await page.goto("about:blank");
    await page.goto(`${server.url}#${fragment}`);
    await page.getByRole("alert").getByText(message).waitFor();
  }
});

testPage("a teacher's set is asked in turn, without its answers, in another page's frame", async (page) => {
  await page.goto(server.url);
  for (const text of ["// @expect b | a\ntick { log 'a' }; log 'b'", "log 'c'; tick { log 'd' }"]) {
    await page.goto("about:blank");
    await page.goto(formatProgramUrl(text, "lang=loop"));
    await clickButton(page, "Share");
    await page.getByLabel("A set of puzzles").check();
    await clickButton(page, "Add this program");
  }
  const link = await page.getByLabel("Link").inputValue();
  const html = await page.getByLabel("HTML to embed it").inputValue();

  await page.goto(link);
  await submitAnswer(page, ["b", "a"]);
  assert.doesNotMatch(await page.getByRole("main").innerText(), /@expect/);
  await clickButton(page, "Next puzzle");
  await submitAnswer(page, ["c", "d"]);
  await page.getByText("Puzzle 2 of 2").waitFor();
  await page.getByText("Right.").waitFor();

  await page.goto(`${server.url}licenses.txt`);
  await page.setContent(html);
  const frame = page.frameLocator("iframe");
  await frame.locator(".line-pool").getByRole("button", { name: "b" }).waitFor();
  assert.equal(await frame.getByRole("navigation").count(), 0);
});
