# Fills the ROM cache, cloning only the repositories whose ROMs it lacks.
roms:
    tools/fetch-roms

# Runs every row of the ROM table and prints the scores by suite.
conformance: roms
    cd conformance && SNESBENCH_LONG=1 go test -run TestROMs

# Holds fast and silent frames to reference mode on every frame of every ROM of the table.
equivalence:
    SNESBENCH_LONG=1 go test ./conformance -run TestModesAgree -timeout 60m

# Runs random cartridges and random states on every board.
random:
    SNESBENCH_LONG=1 go test ./pkg/machine -run TestRandom -timeout 30m

# Regenerates the 65C816's sprint, and fails if the committed one differs.
sprint-check:
    go generate ./pkg/machine/internal/w65816
    git diff --exit-code pkg/machine/internal/w65816/sprint_generated.go

# Refreshes the profile that guides the compiler, after a change to hot code.
pgo: roms
    tools/make-pgo
