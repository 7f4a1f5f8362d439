#!/bin/sh
# Generated async JavaScript runs its microtasks in the order of real Node.
set -e
for runtime in node18 node20 node22 node24 node26; do
  python3 tests/oracle/microtasks.py "$LOOPDSL" --runtime $runtime --count 100
done
