// Builds dist/page.html, which the Rust crate embeds. With --check, fails if the one on disk is not current.

import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";

const PAGE_PATH = "dist/page.html";

function bundleEntry(entry: string): string {
  const { outputFiles } = buildSync({
    entryPoints: [entry],
    bundle: true,
    minify: true,
    write: false,
    target: "es2022",
  });
  return outputFiles[0].text.trim();
}

const formatHashSource = (code: string) => `'sha256-${createHash("sha256").update(code).digest("base64")}'`;

const script = bundleEntry("src/main.tsx");
const style = bundleEntry("src/styles/index.css");
const policy = `default-src 'none'; script-src ${formatHashSource(script)}; style-src ${formatHashSource(style)}; base-uri 'none'; form-action 'none'`;
const licence = readFileSync("node_modules/preact/LICENSE", "utf8").trim();

const page = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>loopdsl</title>
<style>${style}</style>
</head>
<body>
<noscript>This page steps through a program, and needs JavaScript to do so.</noscript>
<div id="app"></div>
<script type="application/json" id="data">{"data":null}</script>
<script>${script}</script>
<!-- The script includes sugar-high (MIT) and Preact:

${licence}
-->
</body>
</html>
`;

if (!process.argv.includes("--check")) {
  writeFileSync(PAGE_PATH, page);
} else if (readFileSync(PAGE_PATH, "utf8") !== page) {
  console.error(`${PAGE_PATH} is out of date; \`npm run build\` rebuilds it`);
  process.exitCode = 1;
}
