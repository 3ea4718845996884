# Runs the tests of the libretro host, failing where they would skip, and with CGO_ENABLED=0 (needs cc).
cores-test:
    cc --version > /dev/null
    CGO_ENABLED=0 go test ./internal/sim/libretro/...
    CGO_ENABLED=0 go test ./internal/verify -run Core
    CGO_ENABLED=0 go test ./internal/cli -run Scripts/cores
    CGO_ENABLED=0 go test -tags nocores ./internal/cli -run Scripts/cores

# Follows verify's advice on a real core, and requires a match over `combined` to agree: just cores-try CORE.so [ROM] (needs jq).
[positional-arguments]
cores-try core *rom:
    #!/usr/bin/env sh
    set -eu
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    set -- --core "$1" ${2:+--rom "$2"} --frames 600
    go build -o "$work/snesbench" ./cmd/snesbench
    "$work/snesbench" verify "$@" --out "$work/states" --json > "$work/report" || [ $? = 3 ]
    jq -r '.checks[] | "\(.verdict) \(.name) \(.finding.ranges // "")"' "$work/report"
    "$work/snesbench" run "$@" --profile combined --out "$work/run" $(jq -r '.advice.flags[]' "$work/report")

# Assembles the tiny NES cartridge, for trying a core of another console (needs cc65).
cores-nes out="pads.nes":
    ca65 -o "{{out}}.o" internal/sim/libretro/testdata/pads.s
    ld65 -t none -o "{{out}}" "{{out}}.o"
    rm "{{out}}.o"

# Times a SNES core's drawn frame against its round trip, and then against tools/refrun.c in turns (needs cc, zlib and jq).
cores-overhead core rounds="25":
    #!/usr/bin/env sh
    set -eu
    work=$(mktemp -d)
    trap 'rm -rf "$work"' EXIT
    SNESBENCH_CORE=$(realpath {{quote(core)}}) go test ./internal/sim/libretro -run '^$' -bench HostOverhead -benchtime 2000x
    cc -O2 -o "$work/refrun" tools/refrun.c -ldl -lz
    go build -o "$work/snesbench" ./cmd/snesbench
    "$work/snesbench" play --bots --frames 120 --save-inputs "$work/inputs" > /dev/null
    for round in $(seq {{rounds}}); do
        "$work/refrun" "{{core}}" game/*.sfc 120 inputs="$work/inputs" bench=60 | grep frame_us >> "$work/own"
        "$work/snesbench" bench --core "{{core}}" --inputs "$work/inputs" --warmup 60 --repeats 1 --json >> "$work/hosted"
    done
    jq -rn --slurpfile own "$work/own" --slurpfile hosted "$work/hosted" \
        '[$own, $hosted | map(.frame_us) | min] | "own \(.[0]) us, hosted \(.[1]) us: \(.[1] / .[0] * 1000 - 1000 | round / 10)% more"'
