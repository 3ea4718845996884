# Test the engine and the match at full length, with the tables of docs/backstep.md.
netcode:
    SNESBENCH_LONG=1 go test ./pkg/rollback ./pkg/match -rapid.checks 5000

# Rewrite the tables of docs/backstep.md from fresh runs.
backstep-tables:
    SNESBENCH_LONG=1 go test ./pkg/match -run TestBackstepManual -update

# Measure an arena match against real time, and a heavy game on one core and on two.
netcode-bench:
    go test ./pkg/match -run '^$' -bench . -benchtime 2s

# Fuzz the packet parser, and the peer behind it, for this long.
fuzz-packets time="10s":
    go test ./pkg/rollback -run '^$' -fuzz '^FuzzPacket$' -fuzztime {{time}} -fuzzminimizetime 100x

# Vet and test the example module, which uses exported packages alone.
example:
    cd examples/rally && go vet . && go test .
