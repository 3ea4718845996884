# Rebuild the built-in game's ROM (needs cc65)
game:
    go run ./game/internal/mkrom game game/game.sfc

# Check that the committed ROM is what its sources build (needs cc65)
game-check:
    #!/usr/bin/env sh
    set -eu
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    go run ./game/internal/mkrom game "$work/game.sfc"
    cmp "$work/game.sfc" game/game.sfc

# Play the built-in game for ten minutes, checking that it never lags or freezes
game-long:
    SNESBENCH_LONG=1 go test ./game
