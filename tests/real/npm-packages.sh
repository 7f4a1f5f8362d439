#!/bin/bash
# A small program for each of five packages from npm prints the same on loopdsl as on Node.
set -euo pipefail
binary=$(realpath "$LOOPDSL")
cd tests/real/packages
[ -d node_modules ] || npm ci --silent --no-audit --no-fund
for program in *.js; do
  expected_output=$(node24 "$program")
  actual_output=$("$binary" run --virtual "$program")
  diff --label Node --label loopdsl --unified <(echo "$expected_output") <(echo "$actual_output")
  echo "$program: $(wc -l <<<"$expected_output") lines are the same"
done
