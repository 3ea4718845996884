cartridge_sources := "pkg/machine/testdata/cartridges"

# Assemble the test cartridges into a folder (needs cc65).
cartridges-build out=cartridge_sources:
    #!/usr/bin/env bash
    set -euo pipefail
    src={{ quote(cartridge_sources) }} out={{ quote(out) }}
    objects=$(mktemp -d)
    trap 'rm -rf "$objects"' EXIT
    build() {
        ca65 "${@:3}" -o "$objects/$2.o" "$src/$1.s"
        ld65 -C "$src/cartridge.cfg" -o "$out/$2.sfc" "$objects/$2.o"
    }
    for name in console-checks gsu-checks gsu-zoom sa1-checks sa1-swarm; do build $name $name; done
    build sa1-swarm sa1-duet -D DUET
    for board in 0 1 2 3 4 5 6; do build boards board$board-checks -D BOARD=$board; done

# Check that the committed test cartridges are what their sources give.
cartridges-check:
    #!/usr/bin/env bash
    set -euo pipefail
    built=$(mktemp -d)
    trap 'rm -rf "$built"' EXIT
    {{ quote(just_executable()) }} --justfile {{ quote(justfile()) }} --working-directory . cartridges-build "$built"
    for rom in {{ quote(cartridge_sources) }}/*.sfc; do cmp "$rom" "$built/$(basename "$rom")"; done

# List the test cartridges' checks that a libretro core fails; options go to refrun.
cartridges-against refrun core *options:
    SNESBENCH_REFRUN={{ quote(refrun) }} SNESBENCH_CORE={{ quote(core) }} SNESBENCH_CORE_OPTIONS={{ quote(options) }} \
        go test ./pkg/machine -count 1 -v -run TestCheckCartridgesOnAnotherEmulator

# Time the busy SA-1 and Super FX cartridges against a libretro core.
cartridges-speed core *args:
    #!/usr/bin/env bash
    set -euo pipefail
    roms=$(mktemp -d)
    trap 'rm -rf "$roms"' EXIT
    for name in sa1-swarm sa1-duet gsu-zoom; do
        cp {{ quote(cartridge_sources) }}/$name.sfc "$roms"
        truncate -s 256K "$roms/$name.sfc" # the size that its header gives
    done
    {{ quote(just_executable()) }} --justfile {{ quote(justfile()) }} compare {{ quote(core) }} "$roms"/*.sfc --frames 700 --warmup 100 {{ args }}
