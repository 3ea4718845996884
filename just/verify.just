# Times snesbench against a libretro core: just compare CORE.so [ROM...] [--rounds N] [--quick] (needs cc and zlib).
[positional-arguments]
compare core *args:
    #!/usr/bin/env sh
    set -eu
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    cc -O2 -o "$work/refrun" tools/refrun.c -ldl -lz
    go build -o "$work/snesbench" ./cmd/snesbench
    go run ./tools/compare --refrun "$work/refrun" --snesbench "$work/snesbench" "$@"

# Rewrites the golden fingerprints, after a change that is meant to change results.
goldens:
    for sim in snes arena; do go run -pgo=off ./cmd/snesbench verify --sim $sim --frames 600 --check silent --write internal/verify/golden/$sim.fingerprint || exit; done

# Checks the goldens, the logs of run and state files on each architecture (needs qemu-user and zstd).
cross *arches="amd64 386 arm64 s390x":
    tools/cross-check {{arches}}

# Compiles for Windows and macOS.
cross-compile *targets="windows/amd64 darwin/arm64":
    for target in {{targets}}; do tools/cross-build $target /dev/null || exit; done

# Fuzzes the parsers of fingerprints and of the arena's state files for this long.
fuzz-fingerprints time="10s":
    go test ./internal/verify -run '^$' -fuzz '^FuzzFingerprint$' -fuzztime {{time}}
    go test ./internal/sim/arena -run '^$' -fuzz '^FuzzStateFile$' -fuzztime {{time}}
