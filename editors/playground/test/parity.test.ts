// The WebAssembly module gives the same JSON as the binary, for every recorded case and course puzzle.

import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { availableParallelism } from "node:os";
import { basename, extname, join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { PROJECT_DIRECTORY } from "../scripts/lib/wasm-build";
import { CoreInstance } from "../src/core/instance";
import type { Catalog, CoreDocument, CoreRequest, PredictionSummary } from "../src/core/protocol";

/** These catch a stack overflow. The host's stack ends first, so the module must refuse them. */
const OVERFLOWING_CASES = ["recursive-to-string.js", "stack-overflow-avoided.js"];
/**
 * Allocation counts as steps, and 32-bit objects are smaller. So the search for the margin of these ends within its
 * budget in the module, and not in the binary, which omits `next_slip_ms`.
 */
const MARGIN_LIMITED_CASES = ["clamp-starts-at-the-seventh.js"];

const HOUR_MS = 3_600_000;
const getStartDateMs = () => Math.floor(Date.now() / HOUR_MS) * HOUR_MS;

const moduleName = readdirSync("dist").find((name) => name.endsWith(".wasm"))!;
const module = new WebAssembly.Module(readFileSync(join("dist", moduleName)));
let instance = new CoreInstance(module);

function getResult(request: CoreRequest): unknown {
  const response = instance.handleRequest(request);
  if ("result" in response) return response.result;
  if (response.isFatal) instance = new CoreInstance(module);
  throw new Error(response.error);
}

const { languages } = getResult({ service: "catalog" }) as Catalog;

function listFiles(directory: string): string[] {
  const names = readdirSync(join(PROJECT_DIRECTORY, directory), { recursive: true, encoding: "utf8" });
  return names.map((name) => join(PROJECT_DIRECTORY, directory, name)).filter((path) => statSync(path).isFile());
}

async function runBinary(command: string, { path, runtime }: CoreDocument): Promise<unknown> {
  const args = [command, path!, "--json", ...(runtime ? ["--runtime", runtime] : [])];
  // A program in the playground inherits no environment variable.
  const { stdout } = await promisify(execFile)(process.env.LOOPDSL!, args, { env: {}, maxBuffer: 1 << 28 });
  return JSON.parse(stdout);
}

/** Asserts equal results of `predict`, and with `comparesWhy` of `why`, for each program and runtime. */
async function compareResults(directory: string, cases: [string, string | null][], comparesWhy = false) {
  assert.ok(cases.length > 0);
  const files = Object.fromEntries(listFiles(directory).map((path) => [path, readFileSync(path, "utf8")]));
  const differences: string[] = [];

  async function compareCase(path: string, runtime: string | null): Promise<void> {
    const startDateMs = getStartDateMs();
    const document = { text: files[path], language: extname(path).slice(1), runtime, path, files, startDateMs };
    const predictOrders = () =>
      (getResult({ service: "orders", document, request: { method: "predict" } }) as PredictionSummary).prediction;
    if (OVERFLOWING_CASES.includes(basename(path))) return assert.throws(predictOrders, /recurses deeper/);

    const expectedPrediction = await runBinary("predict", document);
    const expectedReport = comparesWhy && (await runBinary("why", document));
    if (getStartDateMs() !== startDateMs) return compareCase(path, runtime);
    const prediction = predictOrders();
    if (MARGIN_LIMITED_CASES.includes(basename(path))) Reflect.deleteProperty(prediction, "next_slip_ms");
    assert.deepEqual(prediction, expectedPrediction);
    const request = { method: "explain", lineNames: [] };
    if (comparesWhy) assert.deepEqual(getResult({ service: "orders", document, request }), expectedReport);
  }

  const remainingCases = cases.values();
  async function compareRemainingCases(): Promise<void> {
    for (const [path, runtime] of remainingCases) {
      await compareCase(path, runtime).catch((error: Error) =>
        differences.push(`${path} on ${runtime}: ${error.message}`),
      );
    }
  }
  await Promise.all(Array.from({ length: availableParallelism() }, compareRemainingCases));
  assert.ok(differences.length === 0, `${differences.length} of ${cases.length} differ:\n${differences.join("\n")}`);
  console.log(`${directory}: ${cases.length} cases pass`);
}

/** Lists each program in a recording, with each runtime that it was recorded on. */
function listRecordedCases(directory: string, recordingPath: string): [string, string | null][] {
  const recordings = JSON.parse(readFileSync(recordingPath, "utf8")) as Record<string, object>;
  return Object.entries(recordings).flatMap(([name, recording]) => {
    const runtimes = Object.keys(recording).filter((key) => /^node\d+$/.test(key));
    const defaultRuntime = directory.endsWith("browser") ? "browser" : null;
    const path = join(PROJECT_DIRECTORY, directory, name);
    return (runtimes.length > 0 ? runtimes : [defaultRuntime]).map((runtime): [string, string | null] => [
      path,
      runtime,
    ]);
  });
}

for (const recordingPath of listFiles("tests/cases")) {
  const directory = /(tests\/cases\/[^/]+)\/(orders|observed)\.json$/.exec(recordingPath)?.[1];
  if (!directory) continue;
  void test(`${directory} has the predictions of the binary`, () =>
    compareResults(directory, listRecordedCases(directory, recordingPath)));
}

void test("the course and the examples have the predictions and the explanations of the binary", () => {
  const paths = listFiles("examples").filter((path) => languages.includes(extname(path).slice(1)));
  return compareResults(
    "examples",
    paths.map((path) => [path, null]),
    true,
  );
});
