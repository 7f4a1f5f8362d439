#!/bin/sh
# Plain Node prints a listed order for programs whose work takes time. A shared machine is not idle, so a few may not.
exec python3 tests/oracle/timing.py "$LOOPDSL" --count 20 --runs 5 --min-listed 0.9
