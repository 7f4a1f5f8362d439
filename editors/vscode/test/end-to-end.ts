// What a user does with the installed extension: `node dist/end-to-end.js VSIX SCRATCH_FOLDER`.

import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import * as path from "node:path";

import { Workbench, writeFiles } from "./workbench";

const PUZZLE = `timeout 0 { log "timeout" }
immediate { log "immediate" }
promise { log "promise" } then { log "then" }

readFile {
  timeout 0 { log "late timeout" }
  immediate { log "late immediate" }
  tick { log "tick" }
}
`;

/** Prints `promise` first in an ES module, and `tick` first in CommonJS. */
const TICK_AND_PROMISE = `process.nextTick(() => console.log("tick"));
Promise.resolve().then(() => console.log("promise"));
`;

const [vsix = "", scratchDirectory = ""] = process.argv.slice(2);
const workspaceDirectory = path.join(scratchDirectory, "puzzles");

const steps: Record<string, (workbench: Workbench) => Promise<void>> = {
  async hints(workbench) {
    await workbench.page.getByRole("treeitem", { name: "race.loop" }).dblclick();
    await workbench.runCommand("View: Toggle Primary Side Bar Visibility");
    await workbench.findLine(/"immediate"\s*#3–\d.*check/).waitFor();
    await workbench.findLine(/"promise"\s*#1/).waitFor();
    await workbench.findVisible(".codelens-decoration a", "Quiz me").waitFor();
  },

  async hover(workbench) {
    await workbench
      .findLine(/tick.*"tick"/)
      .locator("span span", { hasText: /^tick$/ })
      .first()
      .hover();
    await workbench.findVisible(".monaco-hover", /nextTick queue[^]*poll phase[^]*process\.nextTick/).waitFor();
  },

  async fix(workbench) {
    await workbench.appendText(`setImmediate(() => { log "more" })`);
    await workbench.page.locator(".squiggly-error").first().waitFor();
    await workbench.page.keyboard.press("Home");
    await workbench.page.locator(".lightBulbWidget, .codicon-gutter-lightbulb-auto-fix").first().waitFor();
    await workbench.saveScreenshot("error");
    await workbench.page.keyboard.press("Control+.");
    await workbench.findVisible(".action-widget .monaco-list-row", /Write.*immediate/).waitFor();
    await workbench.page.keyboard.press("Enter");
    await workbench.findLine(/^immediate.*"more"\s*#\d/).waitFor();
  },

  async format(workbench) {
    await workbench.appendText("\nlog   1+1");
    // An edit that arrives during formatting cancels it.
    await workbench.findLine(/^log\s+1\+1\s*#\d/).waitFor();
    await workbench.runCommand("Format Document", /^Format Document$/);
    await workbench.findLine(/^log\s1\s\+\s1/).waitFor();
  },

  async runtime(workbench) {
    await workbench.findVisible(".statusbar-item", "node24").click();
    await workbench.pickItem("browser");
    await workbench.page.locator(".squiggly-error").first().waitFor();
    await workbench.findVisible(".statusbar-item", "browser").click();
    await workbench.pickItem("node24");
    await workbench.page.locator(".squiggly-error").first().waitFor({ state: "detached" });
  },

  async trust(workbench) {
    assert(!existsSync(path.join(workspaceDirectory, "chosen.ran")), "an untrusted workspace chose the binary");
    await workbench.runCommand("Workspaces: Manage Workspace Trust");
    await workbench.findVisible(".workspace-trust-editor .monaco-button", /^Trust/).click();
    for (let attemptCount = 0; !existsSync(path.join(workspaceDirectory, "chosen.ran")); attemptCount++) {
      assert(attemptCount < 300, "a trusted workspace could not choose the binary");
      await workbench.page.waitForTimeout(100);
    }
    await workbench.page.keyboard.press("Escape");
    await workbench.openFile("race.loop");
  },

  async predict(workbench) {
    await workbench.findVisible(".codelens-decoration a", "Predict").click();
    await workbench.findVisible(".xterm-rows", /race[^]*exit code 0/i).waitFor();
  },

  async run(workbench) {
    await workbench.openFile("queues.loop");
    await workbench.findVisible(".codelens-decoration a", "Run").click();
    await workbench.findVisible(".xterm-rows", /main\s*tick\s*promise\s*\[exit code 0/).waitFor();
  },

  async quiz(workbench) {
    await workbench.findVisible(".codelens-decoration a", "Quiz me").click();
    await workbench.findLine("#1").waitFor({ state: "detached" });
    await workbench.findVisible(".xterm-rows", "promise").waitFor({ state: "detached" });
    await workbench.clickInPanel("main");
    const panelBox = await workbench.page.locator("iframe.webview").boundingBox();
    const editorBox = await workbench.page.locator(".editor-instance .monaco-editor").first().boundingBox();
    assert(panelBox && editorBox && editorBox.x + editorBox.width <= panelBox.x + 1, "the quiz covers the program");
    await workbench.saveScreenshot("question");
    await workbench.clickInPanel("promise", "tick", "Check");
    await workbench
      .findPanel()
      .filter({ hasText: /Not quite[^]*nextTick/ })
      .waitFor();
    await workbench.findPanel().locator(".feedback code").first().waitFor();
    assert.doesNotMatch(await workbench.findPanel().innerText(), /`/);
    assert.match(await workbench.findPanel().locator(".wrong").innerText(), /^promise/);
    await workbench.findLine("#1").waitFor();
    await workbench.saveScreenshot("feedback");
    await workbench.clickInPanel("Try again");
    await workbench.findLine("#1").waitFor({ state: "detached" });
    await workbench.clickInPanel("main", "promise", "Undo", "tick", "promise", "Check");
    await workbench.findPanel().getByRole("heading", { name: "Correct." }).waitFor();
  },

  async steps(workbench) {
    await workbench.clickInPanel("Step through");
    await workbench.findVisible(".tab.active", "Steps: queues.loop").waitFor();
    await workbench.page.locator(".tab", { hasText: "Quiz: queues.loop" }).click({ button: "middle" });
    await workbench.page.waitForFunction("document.querySelectorAll('iframe.webview').length === 1");
    const panel = workbench.findPanel();
    await panel.getByRole("region", { name: "Queues" }).click();
    for (let step = 0; step < 3; step++) await panel.press("ArrowRight");
    await workbench.page.locator(".monaco-editor .selected-text").first().waitFor();
    await workbench.findVisible(".statusbar-item", "node24").waitFor();
    await workbench.saveScreenshot("selected");
    await workbench.appendText(`log "added later"`);
    await panel.filter({ hasText: "added later" }).waitFor();
    await workbench.closePanels();
  },

  async javascript(workbench) {
    await workbench.openFile("plain.js");
    assert.equal(await workbench.findLine("#1").count(), 0, "an ordinary file got hints");
    await workbench.page.getByRole("button", { name: "Turn Hints On or Off" }).click();
    await workbench.findLine(/"later"\)\s*#2/).waitFor();
    // The last of several hints on one line is whole.
    await workbench.findLine(/setImmediate\(\(\)\s=>\s3\)\s*check\s·\simmediate\slist/).waitFor();
    await workbench.runCommand("loopdsl: Restart Server");
    await workbench.appendText(`console.log("restarted");`);
    await workbench.findLine(/"restarted"\)\s*#2/).waitFor();
  },

  async untitled(workbench) {
    await workbench.runCommand("File: New Untitled Text File");
    await workbench.findVisible(".tab.active", "Untitled-1").waitFor();
    await workbench.appendText(`console.log("untitled");`);
    await workbench.page.getByRole("button", { name: "Turn Hints On or Off" }).click();
    await workbench.findLine(/"untitled"\)\s*#1/).waitFor();
    await workbench.runCommand("File: Save As...");
    await workbench.findVisible(".quick-input-title", "Save As").waitFor();
    await workbench.page.locator(".quick-input-list .monaco-list-row").first().waitFor();
    await workbench.page.locator(".quick-input-box input").fill(path.join(workspaceDirectory, "saved.js"));
    await workbench.findVisible(".quick-input-widget .monaco-button", "OK").click();
    await workbench.findVisible(".tab.active", "saved.js").waitFor();
    await workbench.appendText(`console.log("saved");`);
    await workbench.findLine(/"saved"\)\s*#2/).waitFor();
  },

  // The next four steps share one unsaved file, a directory below a `"type": "module"` package.
  async "module-hints"(workbench) {
    await workbench.openFile("unsaved.js");
    await workbench.appendText(TICK_AND_PROMISE);
    await workbench.findVisible(".tab.dirty", "unsaved.js").waitFor();
    await workbench.findLine(/"promise"\)\s*#1/).waitFor();
    await workbench.findLine(/"tick"\)\s*#2/).waitFor();
  },

  async "module-run-and-predict"(workbench) {
    await workbench.findVisible(".codelens-decoration a", "Run").click();
    await workbench.findVisible(".xterm-rows", /^\s*promise\s*tick\s*\[exit code 0/).waitFor();
    await workbench.findVisible(".codelens-decoration a", "Predict").click();
    await workbench.findVisible(".xterm-rows", /module[^]*?promise\s+tick[^]*exit code 0/).waitFor();
  },

  async "module-quiz"(workbench) {
    await workbench.findVisible(".codelens-decoration a", "Quiz me").click();
    await workbench.clickInPanel("promise", "tick", "Check");
    await workbench.findPanel().getByRole("heading", { name: "Correct." }).waitFor();
    await workbench.closePanels();
  },

  async "module-steps"(workbench) {
    await workbench.findVisible(".codelens-decoration a", "Step through").click();
    const panel = workbench.findPanel();
    await panel.getByText("node24 · module").waitFor();
    await panel
      .getByRole("region", { name: "Output" })
      .filter({ hasText: /promise[^]*tick/ })
      .waitFor();
    await workbench.closePanels();
    assert.equal(readFileSync(path.join(workspaceDirectory, "package/src/unsaved.js"), "utf8"), "// @slack 5\n");
  },

  async "quiz-started-twice"(workbench) {
    await workbench.openFile("edited.loop");
    await workbench.findLine("#1").waitFor();
    await workbench.findVisible(".codelens-decoration a", "Quiz me").dblclick();
    await workbench.clickInPanel("first");
    await workbench.findVisible(".codelens-decoration a", "Quiz me").click();
    await workbench.page.waitForTimeout(2000);
    assert.equal(await workbench.page.locator(".tab", { hasText: "Quiz:" }).count(), 1);
    assert.equal(await workbench.findLine("#1").count(), 0, "hints are shown during the question");
  },

  async "quiz-edit"(workbench) {
    await workbench.findLine(/./).click();
    await workbench.appendText(`log "inserted"`);
    await workbench.findPanel().getByText("text before the edit").waitFor();
    await workbench.clickInPanel("second", "Check");
    await workbench.findPanel().getByRole("heading", { name: "Correct." }).waitFor();
    await workbench.findLine(/"inserted"\s*#2/).waitFor();
    await workbench.closePanels();
  },

  async "runtime-directive"(workbench) {
    await workbench.openFile("directive.loop");
    await workbench.findVisible(".codelens-decoration a", "Step through").click();
    await workbench.findPanel().getByRole("region", { name: "Queues" }).click();
    await workbench.findVisible(".statusbar-item", "node20").click();
    await workbench.pickItem("node22");
    await workbench.findLine(/^\/\/\s@runtime\snode22$/).waitFor();
    await workbench.findLine(/^\/\/\s\/\/\s@runtime\snode10$/).waitFor();
    await workbench.findVisible(".statusbar-item", "node22").waitFor();
    await workbench.closePanels();
  },

  async "fix-all"(workbench) {
    await workbench.appendText(`console.log("one")\nconsole.log("two")`);
    await workbench.page.locator(".squiggly-error").first().waitFor();
    await workbench.runCommand("Fix All", /^Fix All$/);
    await workbench.findLine(/^log\("two"\)\s*#3/).waitFor();
  },

  async "missing-binary"(workbench) {
    assert.equal(
      await workbench.findVisible(".notification-toast", "loopdsl").count(),
      0,
      "the extension showed an error",
    );
    writeFiles(workspaceDirectory, {
      ".vscode/settings.json": JSON.stringify({ "loopdsl.serverPath": "no-such-loopdsl" }),
    });
    await workbench.findVisible(".notification-toast", "does not name a program").waitFor();
  },
};

async function main(): Promise<void> {
  writeFiles(workspaceDirectory, {
    "race.loop": PUZZLE,
    "queues.loop": `promise { log "promise" }\ntick { log "tick" }\nlog "main"\n`,
    "plain.js": `setTimeout(() => console.log("later"));\nconsole.log("now");\nsetTimeout(() => 1); queueMicrotask(() => 2); setImmediate(() => 3);\n`,
    "package/package.json": JSON.stringify({ type: "module" }),
    "package/src/unsaved.js": "// @slack 5\n",
    "edited.loop": `tick { log "second" }\nlog "first"\n`,
    "directive.loop": `// // @runtime node10\n// @runtime node 20\nlog "main"\n`,
    chosen: `#!/bin/sh\ntouch "$0.ran"\nexec "${scratchDirectory}"/extensions/loopdsl*/server/loopdsl "$@"\n`,
    ".vscode/settings.json": JSON.stringify({
      "loopdsl.serverPath": path.join(workspaceDirectory, "chosen"),
      "files.exclude": { chosen: true },
    }),
  });
  const workbench = await Workbench.open(vsix, scratchDirectory, workspaceDirectory);
  try {
    for (const [name, step] of Object.entries(steps)) {
      await step(workbench).finally(() => workbench.saveScreenshot(name));
      console.log(`vscode: ${name} works`);
    }
  } finally {
    await workbench.close();
  }
}

main().catch((error: unknown) => {
  console.error(error);
  process.exit(1);
});
