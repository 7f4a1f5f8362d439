#!/bin/sh
# Real Chromium prints only orders that `predict --runtime browser` lists. The slack allows for a loaded machine.
set -eu
python3 tests/real/browser/compare.py "$LOOPDSL" tests/cases/browser/[!g]*js --runs 2 --slack 60
python3 tests/real/browser/compare.py "$LOOPDSL" --seed 1000 --count 18 --runs 2 --slack 60
