#!/bin/sh
# The npm tarballs install into an empty project, and `npx loopdsl` works there.
set -eu
LOOPDSL=$(realpath "$LOOPDSL")
export LOOPDSL
cd packaging/npm
[ -d node_modules ] || npm ci --no-audit --no-fund
npm test --silent
