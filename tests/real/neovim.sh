#!/bin/sh
# Tests the configuration in editors/neovim on a real Neovim: inlay hints, a hover, and the command that hides the hints.
set -eu
temporary_directory=$(mktemp -d)
trap 'rm -rf "$temporary_directory"' EXIT
mkdir -p "$temporary_directory/bin" "$temporary_directory/nvim/plugin"
ln -s "$(realpath "$LOOPDSL")" "$temporary_directory/bin/loopdsl"
cp editors/neovim/loopdsl.lua "$temporary_directory/nvim/plugin/"
printf 'readFile {\n  log "😀"; tick { log "tick" }\n}\n' > "$temporary_directory/puzzle.loop"
PATH="$temporary_directory/bin:$PATH" XDG_CONFIG_HOME="$temporary_directory" XDG_STATE_HOME="$temporary_directory" XDG_DATA_HOME="$temporary_directory" \
  timeout 50 nvim --headless -n "$temporary_directory/puzzle.loop" -c "luafile tests/real/neovim.lua"
