set positional-arguments

# The commit whose exported API and stored files must keep working.
release := "4e91098"

[private]
default:
    @just --list --unsorted

# Builds ./snesbench.
[group('every day')]
build:
    go build ./cmd/snesbench

# Runs the ordinary tests, which skip what needs absent data or tools.
[group('every day')]
test *flags:
    go test ./... "$@"

# Runs golangci-lint and go vet, and checks go.mod.
[group('every day')]
lint:
    golangci-lint run ./...
    go vet ./...
    go vet -C examples/rally .
    go mod tidy -diff
    go mod tidy -C examples/rally -diff

# Lints and type-checks the c (needs clang-tidy, clang-format), rust (cargo), python (pip install -e 'sdk/python[dev]') and javascript (npm ci --prefix internal/web).
[group('every day')]
lint-languages *languages="c rust python javascript":
    tools/lint-languages {{ languages }}

# Fills the cache of public test ROMs.
[group('test data')]
roms:
    tools/fetch-roms

# Fills the cache of CPU test vectors (needs jq and zstd).
[group('test data')]
vectors:
    tools/fetch-vectors

# Runs every row of the ROM table, and prints the scores by suite; or, with mesen, Mesen's recorded tests.
[group('longer checks')]
conformance suite="table":
    #!/usr/bin/env bash
    set -euo pipefail
    case $1 in
    table) tools/fetch-roms && cd conformance && SNESBENCH_LONG=1 go test -run TestROMs ;;
    mesen) tools/fetch-mesen-tests && SNESBENCH_LONG=1 go test ./conformance -v -run TestMesenRecordings | grep -v '^=== ' ;;
    *) echo "use table or mesen" >&2 && exit 2 ;;
    esac

# Holds fast and silent frames to reference mode on every frame of every ROM.
[group('longer checks')]
equivalence:
    SNESBENCH_LONG=1 go test ./conformance -run TestModesAgree -timeout 60m

# Runs tests at full length, as in: just long ./pkg/match -rapid.checks 5000
[group('longer checks')]
long +packages_and_flags:
    SNESBENCH_LONG=1 go test -timeout 60m "$@"

# Rebuilds the reference dataset in build/reference, and requires the committed results.
[group('longer checks')]
dataset: _dataset
    diff datasets/reference.summary.txt build/reference.summary.txt
    diff -q datasets/reference.digests.txt build/reference/digests.txt
    @echo "build/reference matches the summary and digests in datasets/"

# Feeds every parser random input for this long.
[group('longer checks')]
fuzz-parsers time="10s":
    #!/usr/bin/env bash
    set -euo pipefail
    grep -roE --include='*_test.go' '^func Fuzz\w+' internal pkg | while IFS=: read -r file target; do
        go test "./$(dirname "$file")" -run '^$' -fuzz "^${target#func }\$" -fuzztime "$1" -fuzzminimizetime 50x </dev/null
    done

# Runs the race detector on each package that starts goroutines, and on the log's tests (needs cc).
[group('longer checks')]
race *flags:
    go test -race -timeout 20m "$@" ./pkg/telemetry $(grep -rlE --include='*.go' --exclude='*_test.go' --exclude-dir=testdata \
        '^\s*go \w.*[({)]$|\.Go\(' ./internal ./pkg | xargs -n 1 dirname | sort -u | grep -vx ./pkg/match)
    @# Its other tests play thousands of matches on one goroutine.
    go test -race "$@" ./pkg/match -run 'Parallel|SameFigures|BothStates|StoppingEarly|SessionsLog'

# Tests the other builds: without assembly, cgo or cores, with planted bugs, and the example.
[group('longer checks')]
variants *flags:
    go test "$@" -tags purego ./pkg/machine/internal/ppu/... ./pkg/machine/internal/apu/...
    CGO_ENABLED=0 go test "$@" ./internal/sim/libretro/...
    CGO_ENABLED=0 go test "$@" ./internal/verify -run Core
    CGO_ENABLED=0 go test "$@" ./internal/cli -run Scripts/cores
    CGO_ENABLED=0 go test "$@" -tags nocores ./internal/cli -run Scripts/cores
    go test "$@" -tags planted ./internal/cli -run FuzzFindsPlantedBugs
    go test -C examples/rally "$@" .

# Requires the same results on other architectures, tests the NEON kernels, and builds for Windows and macOS (needs qemu-user and zstd).
[group('longer checks')]
cross *arches="386 arm64 s390x":
    tools/cross-check {{ arches }}
    tools/cross-build windows/amd64 /dev/null
    tools/cross-build darwin/arm64 /dev/null

# Requires programs written against the release to compile still.
[group('longer checks')]
api:
    tools/api-check {{ release }}

# Plays real matches over UDP: native, mesh, release (needs $RELEASE), cross (qemu-user), hostile (root, nftables) or ssh (also sshd, parallel).
[group('with other programs')]
udp mode frames="1200":
    tools/udp-check "$1" "$2"

# Puts link between other programs: quick or irtt (need irtt), peers, or retroarch (needs retroarch and libretro-gambatte).
[group('with other programs')]
link-check mode: _binary
    tools/link-check "$1" build/snesbench

# Requires the example games to pass verify, agree on every link, and have their planted faults named (needs cc, c++, cargo, python3 and jq).
[group('with other programs')]
examples: _binary
    tools/examples-check build/snesbench

# Tries our output in jq, duckdb, opensearch, parallel, slurm or chromium, which must be on the PATH.
[group('with other programs')]
try-with program: _binary
    #!/usr/bin/env bash
    case $1 in
    jq | duckdb | opensearch) tools/export-check "$1" build/snesbench ;;
    parallel | slurm) tools/cluster-check "$1" build/snesbench ;;
    chromium) tools/report-check build/snesbench build/report ;;
    *) echo "use jq, duckdb, opensearch, parallel, slurm or chromium" >&2 && exit 2 ;;
    esac

# Builds the adapters for GGRS and Fortress Rollback, and runs their check, or the comparison, which takes seven minutes of CPU (needs cargo and jq).
[group('with other programs')]
netcodes what="check" *recipes: _binary
    tools/netcode-check "$@"

# Plays the page of --web in headless Chromium: its test, or its frame rate (needs chromium, and npm ci --prefix internal/web).
[group('with other programs')]
page what="test": _binary
    npm run --silent --prefix internal/web "$1"

# Times snesbench against a libretro core: just compare CORE.so [ROM...] [--fork CORE.so] [--rounds N] [--quick] (needs cc and zlib).
[group('with other programs')]
compare core *args: _binary
    cc -O2 -o build/refrun tools/refrun.c -ldl -lz
    go run ./tools/compare --refrun build/refrun --snesbench build/snesbench "$@"

# Counts the arm64 instructions of each kernel and of a frame, in plain Go and with NEON (needs qemu-user).
[group('with other programs')]
count-neon:
    tools/count-neon

# Times the readers of logs against an earlier snesbench.
[group('with other programs')]
compare-logs earlier: _binary
    tools/log-speed "$1" build/snesbench

# Times the Python package against stable-retro (needs pip install -e 'sdk/python[dev]').
[group('with other programs')]
compare-retro *args: _binary
    SNESBENCH=build/snesbench python3 tools/env-speed.py "$@"

# Runs random cases for each cartridge chip here and on bsnes's libretro core, and compares them (needs cc and zlib).
[group('with other programs')]
differences core suite="":
    tools/core-check cases "$1" "$2"

# Rebuilds the game, the test cartridges and the generated code from their sources (needs cc65).
[group('generated files')]
generate:
    tools/generate

# Requires the committed files to be what `generate` gives.
[group('generated files')]
generated-check:
    tools/generate --check

# Rewrites the goldens, dataset, backstep tables or gif, after a change that is meant to alter them.
[group('generated files')]
refresh what: _binary
    #!/usr/bin/env bash
    set -euo pipefail
    case $1 in
    goldens)
        for sim in snes arena; do
            build/snesbench verify --sim $sim --frames 600 --check silent --write internal/verify/golden/$sim.fingerprint
        done ;;
    dataset)
        {{ quote(just_executable()) }} _dataset
        cp build/reference.summary.txt datasets/reference.summary.txt
        cp build/reference/digests.txt datasets/reference.digests.txt ;;
    backstep) SNESBENCH_LONG=1 go test ./pkg/match -run TestBackstepManual -update ;;
    gif)
        rm -rf build/gif
        build/snesbench run --profile transcontinental --frames 900 --out build/gif >/dev/null
        build/snesbench replay build/gif --from 799 --to 827 --slow 8 --video build/gif/match.gif
        test "$(wc -c <build/gif/match.gif)" -lt 1048576
        mv build/gif/match.gif docs/images/match.gif ;;
    *) echo "use goldens, dataset, backstep or gif" >&2 && exit 2 ;;
    esac

# Refreshes the profile that guides the compiler, after a change to hot code.
[group('generated files')]
pgo: roms
    tools/make-pgo

_binary:
    go build -o build/snesbench ./cmd/snesbench

_dataset: _binary
    rm -rf build/reference
    build/snesbench sweep datasets/reference.toml --out build/reference > build/reference.summary.txt
