#!/bin/sh
# Tests the full-screen quiz in a real terminal: a whole chapter, resizing, Ctrl-C, SIGTERM and a hangup.
exec python3 tests/real/quiz.py "$LOOPDSL"
