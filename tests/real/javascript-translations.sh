#!/bin/sh
# Compares the two guests: a generated program and its JavaScript translation have the same orders and slips.
# An unoptimised engine is too slow for programs with many orders.
exec python3 tests/real/javascript-translations.py "$LOOPDSL" --most-orders 8
