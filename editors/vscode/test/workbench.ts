// A real VS Code in a browser, and the things that a user does to it.

import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import * as path from "node:path";
import { type Browser, chromium, type Locator, type Page } from "playwright-core";

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.hover.above": false,
  "breadcrumbs.enabled": false,
  "security.workspace.trust.banner": "never",
  "editor.occurrencesHighlight": "off",
  "workbench.editor.languageDetection": false,
  "files.autoSave": "off",
  "security.workspace.trust.startupPrompt": "never",
  "terminal.integrated.gpuAcceleration": "off",
  "typescript.disableAutomaticTypeAcquisition": true,
};

const CHROMIUM_FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
];

function findOnPath(name: string): string {
  const match = (process.env.PATH ?? "")
    .split(path.delimiter)
    .map((directory) => path.join(directory, name))
    .find(existsSync);
  if (!match) throw new Error(`${name} is not on PATH`);
  return match;
}

export function writeFiles(directory: string, files: Record<string, string>): void {
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(directory, name)), { recursive: true });
    writeFileSync(path.join(directory, name), text, { mode: 0o755 });
  }
}

function waitForAddress(server: ChildProcess): Promise<string> {
  return new Promise((resolve, reject) => {
    server.stdout?.on("data", (text: Buffer) => {
      const match = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(text.toString())?.[1];
      if (match) resolve(match);
    });
    server.on("exit", () => reject(new Error("code-server ended")));
  });
}

export class Workbench {
  private constructor(
    private readonly server: ChildProcess,
    private readonly browser: Browser,
    readonly page: Page,
  ) {}

  /** Opens a folder, which is not trusted until the user says so. */
  static async open(vsix: string, scratchDirectory: string, directory: string): Promise<Workbench> {
    writeFiles(scratchDirectory, {
      "data/User/settings.json": JSON.stringify(SETTINGS),
    });
    const directoryFlags = [
      "--config",
      path.join(scratchDirectory, "config.yaml"),
      "--user-data-dir",
      path.join(scratchDirectory, "data"),
      "--extensions-dir",
      path.join(scratchDirectory, "extensions"),
    ];
    const env = { ...process.env, EXTENSIONS_GALLERY: "{}", XDG_DATA_HOME: scratchDirectory };
    execFileSync("code-server", [...directoryFlags, "--install-extension", vsix], { env });
    const flags = ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
    const server = spawn("code-server", [...directoryFlags, ...flags], {
      env,
      detached: true,
      stdio: ["ignore", "pipe", "ignore"],
    });
    process.on("exit", () => server.pid && server.exitCode === null && process.kill(-server.pid, "SIGKILL"));
    const [url, browser] = await Promise.all([
      waitForAddress(server),
      chromium.launch({ executablePath: findOnPath("chromium"), args: CHROMIUM_FLAGS }),
    ]);
    const page = await browser.newPage({ viewport: { width: 1400, height: 850 }, colorScheme: "dark" });
    page.setDefaultTimeout(40_000);
    await page.goto(`${url}/?folder=${encodeURIComponent(directory)}`);
    return new Workbench(server, browser, page);
  }

  async close(): Promise<void> {
    await this.browser.close();
    this.server.stdout?.destroy();
    this.server.unref();
  }

  async openFile(name: string): Promise<void> {
    await this.page.keyboard.press("Control+P");
    await this.page.locator(".quick-input-box input").fill(name);
    await this.pickItem(name);
    await this.page.locator(`.monaco-editor[data-uri$="${name}"] .view-line`).first().waitFor();
  }

  async runCommand(title: string, label: string | RegExp = title): Promise<void> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(`>${title}`);
    await this.pickItem(label);
  }

  async pickItem(label: string | RegExp): Promise<void> {
    await this.page.locator(".quick-input-list .label-name", { hasText: label }).first().click();
  }

  /** Returns the first visible element that matches `selector` and contains `text`. */
  findVisible(selector: string, text: string | RegExp): Locator {
    return this.page.locator(`${selector} >> visible=true`).filter({ hasText: text }).first();
  }

  findLine(text: string | RegExp): Locator {
    return this.findVisible(".view-line", text);
  }

  /** Returns the body of the visible webview panel. */
  findPanel(): Locator {
    return this.page
      .locator("iframe.webview >> visible=true")
      .contentFrame()
      .frameLocator("#active-frame")
      .locator("body");
  }

  /** Clicks each of the buttons `names` in the visible webview panel. */
  async clickInPanel(...names: string[]): Promise<void> {
    for (const name of names) await this.findPanel().getByRole("button", { name, exact: true }).click();
  }

  /** Closes the panels beside the first editor group. */
  async closePanels(): Promise<void> {
    await this.findLine(/./).click();
    await this.runCommand("View: Close Editors in Other Groups");
    await this.page.locator("iframe.webview >> visible=true").waitFor({ state: "detached" });
  }

  /** Pastes, so that no bracket closes itself. */
  async appendText(text: string): Promise<void> {
    await this.runCommand("Focus First Editor Group");
    // A key that is pressed before the editor has the focus is lost.
    await this.page.locator(".quick-input-widget").waitFor({ state: "hidden" });
    await this.page.locator(".editor-instance .monaco-editor.focused").first().waitFor();
    await this.page.keyboard.press("Control+End");
    await this.page.keyboard.insertText(text);
  }

  async saveScreenshot(name: string): Promise<void> {
    const directory = process.env.SCREENSHOTS;
    if (directory) await this.page.screenshot({ path: path.join(directory, `${name}.png`), animations: "disabled" });
  }
}
