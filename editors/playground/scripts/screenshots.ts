// Takes a screenshot of each page, in each colour scheme and width: `npm run screenshots -- DIRECTORY`.

import { join, resolve } from "node:path";
import { launchChromium, waitForResult } from "./lib/browser";
import { startServer } from "./lib/server";

const outputDirectory = resolve(process.env.INIT_CWD ?? ".", process.argv[2] ?? "out/screenshots");
const server = await startServer();
const browser = await launchChromium();

for (const colorScheme of ["light", "dark"] as const) {
  for (const width of [1440, 400]) {
    const page = await browser.newPage({ colorScheme, viewport: { width, height: 820 } });
    const saveScreenshot = async (name: string) => {
      await waitForResult(page);
      await page.screenshot({ path: join(outputDirectory, `${name}-${colorScheme}-${width}.png`), fullPage: true });
    };
    await page.goto(server.url);
    await page.getByRole("button", { name: "tick", exact: true }).first().click();
    await page.getByRole("button", { name: "after await" }).first().click();
    await page.locator('.why[aria-busy="false"]').waitFor();
    await saveScreenshot("orders");
    await page.getByRole("tab", { name: "Runtimes" }).click();
    await saveScreenshot("runtimes");
    await page.getByRole("tab", { name: "Step through" }).click();
    await page.frameLocator("iframe").getByRole("main").waitFor();
    await saveScreenshot("step");
    await page.getByRole("button", { name: "Share" }).click();
    await saveScreenshot("share");
    await page.goto(`${server.url}#v=1&page=course`);
    await page.locator(".line-pool button").first().click();
    await page.getByRole("button", { name: "Check" }).click();
    await saveScreenshot("course");
    await page.close();
  }
}
await browser.close();
server.close();
