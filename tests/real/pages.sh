#!/bin/sh
# Real Chromium, clicked with real input events, prints only the orders that `predict` lists for each HTML page.
set -eu
LOOPDSL=$(realpath "$LOOPDSL")
export LOOPDSL
cd editors/viewer
[ -d node_modules ] || npm ci --no-audit --no-fund
npm run --silent test:input
