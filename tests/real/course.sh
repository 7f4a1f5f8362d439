#!/bin/sh
# Verifies one shard of the course on real Node and Chromium. The commit count selects it, so the shards rotate.
set -eu
shard_index=$(git rev-list --count HEAD 2>/dev/null || echo 0)
PYTHONPATH=tests/oracle:tests/real/browser exec python3 tests/real/course.py "$LOOPDSL" --parts 10 --part "$shard_index"
