#!/bin/sh
# The checked-in page is up to date, and works in real Chromium with the network disabled.
set -eu
LOOPDSL=$(realpath "$LOOPDSL")
export LOOPDSL
cd editors/viewer
[ -d node_modules ] || npm ci --no-audit --no-fund
npm run --silent check
npm test --silent
