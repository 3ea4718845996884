# Replays the built-in game over every profile, checks videos, and holds an hour's log to a short one's memory (needs ffmpeg).
replay-long:
    SNESBENCH_LONG=1 go test ./internal/replay ./internal/video
    SNESBENCH_LONG=1 go test ./internal/cli -run ReplayMemory -v

# Prints the user CPU time and peak memory of replaying a long match, and of its silent frames alone (needs GNU time).
replay-hour duration="1h":
    #!/usr/bin/env sh
    set -eu
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    go build -o "$work/snesbench" ./cmd/snesbench
    "$work/snesbench" run --profile combined --duration {{duration}} --out "$work/run" > /dev/null
    env time -f 'replay: %U s, %M KiB' "$work/snesbench" replay "$work/run"
    env time -f 'play: %U s, %M KiB' "$work/snesbench" play --bots --duration {{duration}}

# Remakes docs/match.gif, and requires it to be under 1 MiB (needs ffmpeg).
gif:
    #!/usr/bin/env sh
    set -eu
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    go build -o "$work/snesbench" ./cmd/snesbench
    "$work/snesbench" run --profile transcontinental --frames 900 --out "$work/run" > /dev/null
    "$work/snesbench" replay "$work/run" --from 799 --to 827 --slow 8 --video "$work/match.gif"
    test "$(wc -c < "$work/match.gif")" -lt 1048576
    mv "$work/match.gif" docs/match.gif
