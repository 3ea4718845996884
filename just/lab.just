# Hunt for netcode faults in a few hundred matches; `just fuzz 100000` is the full hunt.
fuzz runs="500":
    go run ./cmd/snesbench fuzz --runs {{ runs }}

# Show that the fuzzer finds each of three planted bugs, and that its commands repeat them.
fuzz-planted:
    go test -tags planted ./internal/cli -run FuzzFindsPlantedBugs -v

# Play full-length matches on every profile against the offline checksum; the table's games need `just roms`.
matches:
    SNESBENCH_LONG=1 go test ./internal/session -timeout 60m

# Play one-hour matches, and require each to stay under 100 MiB resident (Linux).
hour:
    SNESBENCH_LONG=1 go test ./internal/cli -run AnHoursMatch -timeout 60m -v
