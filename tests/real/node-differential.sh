#!/bin/sh
# `run --virtual` prints what real Node prints, for generated programs on each version.
exec python3 tests/oracle/differential.py "$LOOPDSL" --count 90
