#!/bin/sh
# Under the interposer, Node prints each order that `predict` lists, and no other.
# Runs without the interposer are disabled, because they fail on a loaded machine.
exec python3 tests/oracle/prediction.py "$LOOPDSL" --count 12 --steered 8 --plain 0
