// Builds the site into dist/: `npm run build -- [--module PATH]`. With --module, it takes that WebAssembly file as it is.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { extname, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { buildSync } from "esbuild";
import { CoreInstance } from "../src/core/instance";
import type { Catalog, CoreRequest } from "../src/core/protocol";
import type { Example, Site } from "../src/site";
import { collectLicenses } from "./lib/licenses";
import { PROJECT_DIRECTORY, buildModule } from "./lib/wasm-build";

const OUTPUT_DIRECTORY = "dist";
const FIRST_EXAMPLE_PATH = "puzzle.js";
const FIRST_EXAMPLE_TITLE = "Ticks, promises and a race";

const assetNames: string[] = [];
const bundledPaths: string[] = [];

const computeHash = (contents: string | Uint8Array) => createHash("sha256").update(contents).digest("hex").slice(0, 12);

/** Writes `contents` with its hash in its name, and returns that name. */
function writeAsset(stem: string, extension: string, contents: string | Uint8Array): string {
  const fileName = `${stem}-${computeHash(contents)}.${extension}`;
  writeFileSync(join(OUTPUT_DIRECTORY, fileName), contents);
  assetNames.push(fileName);
  return fileName;
}

/** Bundles `entryPath`, with each global in `constants` replaced by its value. */
function bundleEntry(entryPath: string, constants: Record<string, unknown> = {}): string {
  const { outputFiles, metafile } = buildSync({
    entryPoints: [entryPath],
    bundle: true,
    minify: true,
    write: false,
    metafile: true,
    target: "es2023",
    define: Object.fromEntries(Object.entries(constants).map(([name, value]) => [name, JSON.stringify(value)])),
  });
  bundledPaths.push(...Object.keys(metafile.inputs));
  return outputFiles[0].text;
}

function getResult(instance: CoreInstance, request: CoreRequest): unknown {
  const response = instance.handleRequest(request);
  if ("error" in response) throw new Error(response.error);
  return response.result;
}

/** Returns the project's examples without their `@expect` lines, which the first edit would make wrong. */
function loadExamples(instance: CoreInstance, languages: string[]): Example[] {
  const directory = join(PROJECT_DIRECTORY, "examples");
  const javascriptPaths = readdirSync(join(directory, "javascript")).map((name) => join("javascript", name));
  const examples = [];
  for (const path of new Set([FIRST_EXAMPLE_PATH, ...javascriptPaths, ...readdirSync(directory)])) {
    const language = extname(path).slice(1);
    if (!languages.includes(language)) continue;
    const document = { text: readFileSync(join(directory, path), "utf8"), language, runtime: null, startDateMs: 0 };
    const listing = getResult(instance, { service: "editor", document, request: { method: "createListing" } });
    const { title, text } = listing as { title: string; text: string };
    examples.push({
      title: path === FIRST_EXAMPLE_PATH ? FIRST_EXAMPLE_TITLE : title,
      program: { text, language, runtime: null },
    });
  }
  return examples;
}

/** The step-through frame inherits the policy, so that must allow the viewer's script. CodeMirror adds inline styles. */
function createSecurityPolicy(): string {
  const viewerPage = readFileSync(join(PROJECT_DIRECTORY, "editors/viewer/dist/page.html"), "utf8");
  const viewerScriptHash = /script-src ('[^']+')/.exec(viewerPage)![1];
  return [
    "default-src 'none'",
    `script-src 'self' 'wasm-unsafe-eval' ${viewerScriptHash}`,
    "style-src 'self' 'unsafe-inline'",
    "connect-src 'self'",
    "img-src 'self' data:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
}

const renderPage = (site: Site) => `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${createSecurityPolicy()}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="description" content="Every order that Node's event loop can print, and why.">
<title>loopdsl playground</title>
<link rel="icon" href="${writeAsset("icon", "svg", readFileSync("public/icon.svg"))}">
<link rel="stylesheet" href="${writeAsset("style", "css", bundleEntry("src/styles/index.css"))}">
<link rel="preload" href="${site.moduleFileName}" as="fetch" crossorigin>
<script defer src="${writeAsset("main", "js", bundleEntry("src/main.tsx", { SITE: site }))}"></script>
</head>
<body>
<noscript>The playground runs programs in your browser, and needs JavaScript to do so.</noscript>
<div id="app"></div>
</body>
</html>
`;

function buildSite(modulePath: string): void {
  const moduleBytes = readFileSync(modulePath);
  const instance = new CoreInstance(new WebAssembly.Module(moduleBytes));
  const catalog = getResult(instance, { service: "catalog" }) as Catalog;

  rmSync(OUTPUT_DIRECTORY, { recursive: true, force: true });
  mkdirSync(OUTPUT_DIRECTORY);
  const page = renderPage({
    ...catalog,
    examples: loadExamples(instance, catalog.languages),
    moduleFileName: writeAsset("loopdsl", "wasm", moduleBytes),
    workerFileName: writeAsset("worker", "js", bundleEntry("src/workers/core-worker.ts")),
  });
  const constants = { SITE_FILE_NAMES: assetNames, SITE_HASH: computeHash(page) };
  writeFileSync(join(OUTPUT_DIRECTORY, "index.html"), page);
  writeFileSync(join(OUTPUT_DIRECTORY, "service-worker.js"), bundleEntry("src/workers/service-worker.ts", constants));
  writeFileSync(join(OUTPUT_DIRECTORY, "licenses.txt"), collectLicenses(bundledPaths));
}

try {
  const { values } = parseArgs({ options: { module: { type: "string" } } });
  buildSite(values.module ? resolve(process.env.INIT_CWD ?? ".", values.module) : buildModule());
} catch (error) {
  console.error(`error: ${(error as Error).message}`);
  process.exitCode = 1;
}
