#!/bin/sh
# The packaged extension, installed in a real VS Code (code-server) and driven in Chromium.
# With SCREENSHOTS=folder it keeps a picture of each step.
set -eu
binary=$(realpath "$LOOPDSL")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd editors/vscode
[ -d node_modules ] || npm ci --no-audit --no-fund
npm run --silent package -- --binary "$binary" --out "$scratch/loopdsl.vsix"
node dist/end-to-end.js "$scratch/loopdsl.vsix" "$scratch"
