#!/bin/sh
# The playground builds, gives the binary's results, and works in real Chromium and Firefox with the network disabled.
set -eu
LOOPDSL=$(realpath "$LOOPDSL")
export LOOPDSL
if ! command -v clang >/dev/null || ! command -v llvm-ar >/dev/null || ! command -v firefox-esr >/dev/null; then
  apt-get update -qq && apt-get install -qq --yes clang llvm firefox-esr >/dev/null
fi
cd editors/playground
npm run --silent build
npm test --silent
