// Prints as JSON how long Chromium takes to open a page, and to draw steps all over its run.

import { pathToFileURL } from "node:url";
import { launchChromium } from "../test/chromium";

const SAMPLE_COUNT = 200;

const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
await page.goto(pathToFileURL(process.argv[2]).href);
await page.locator(".track svg").waitFor();
await page.reload();
const timing = await page.evaluate(async (sampleCount) => {
  const waitForPaint = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
  while (!document.querySelector(".track svg")) await waitForPaint();
  await waitForPaint();
  const open = performance.now();
  const steps = Number(document.querySelector(".track")?.ariaValueMax);
  const drawTimes: number[] = [];
  for (let sample = 0; sample < sampleCount; sample++) {
    // From the start of a frame to the end of its paint: a jump to a far step, then a single step.
    await new Promise(requestAnimationFrame);
    const start = performance.now();
    if (sample % 2) {
      dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight" }));
    } else {
      history.replaceState(null, "", `#step=${1 + ((sample * 37_813) % steps)}`);
      dispatchEvent(new HashChangeEvent("hashchange"));
    }
    await new Promise((resolve) => setTimeout(resolve));
    drawTimes.push(performance.now() - start);
    await waitForPaint();
  }
  drawTimes.sort((first, second) => first - second);
  return {
    steps,
    open,
    median: drawTimes[sampleCount / 2],
    usual: drawTimes[sampleCount * 0.95],
    slowest: drawTimes[sampleCount - 1],
  };
}, SAMPLE_COUNT);
console.log(JSON.stringify(timing));
await browser.close();
