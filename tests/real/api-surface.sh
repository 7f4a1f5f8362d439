#!/bin/sh
# Each global, export and property that a real Node has exists on loopdsl, and no other.
PYTHONPATH=tests/oracle:tests/real/browser exec python3 tests/real/api/surface.py "$LOOPDSL"
