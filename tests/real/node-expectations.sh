#!/bin/sh
# Real Node prints each `@expect` line of the examples and of the interpreter's tests.
exec python3 tests/oracle/confirm.py "$LOOPDSL" examples tests/fixtures/interpreter
