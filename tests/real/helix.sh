#!/bin/sh
# Tests the configuration in editors/helix on a real Helix inside tmux: inlay hints and a hover.
set -eu
temporary_directory=$(mktemp -d)
run_tmux() { tmux -u -S "$temporary_directory/socket" -f /dev/null "$@"; }
trap 'run_tmux kill-server 2>/dev/null || true; rm -rf "$temporary_directory"' EXIT
mkdir -p "$temporary_directory/bin" "$temporary_directory/helix"
ln -s "$(realpath "$LOOPDSL")" "$temporary_directory/bin/loopdsl"
cp editors/helix/*.toml "$temporary_directory/helix/"
printf 'readFile {\n  log "read"; tick { log "tick" }\n}\n' > "$temporary_directory/puzzle.loop"

wait_for_text() {
  local expected_text=$1
  for _ in $(seq 150); do
    run_tmux capture-pane -p | grep -q "$expected_text" && return
    sleep 0.1
  done
  run_tmux capture-pane -p
  echo "timed out waiting for Helix to display $expected_text" >&2
  exit 1
}

export PATH="$temporary_directory/bin:$PATH" XDG_CONFIG_HOME="$temporary_directory" XDG_CACHE_HOME="$temporary_directory"
run_tmux new-session -d -x 140 -y 40 -c "$temporary_directory" "hx puzzle.loop:2:16"
wait_for_text '#2'
run_tmux send-keys Space k
wait_for_text 'process.nextTick'
wait_for_text 'poll phase'
echo "helix: hints and hover work"
