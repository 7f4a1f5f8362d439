#!/bin/sh
# `console.log` prints random values as real Node does.
exec python3 tests/real/javascript-values.py "$LOOPDSL"
