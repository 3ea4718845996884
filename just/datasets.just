# Rebuild the reference dataset in build/reference, and require the committed summary and digests.
dataset: _dataset-build
    diff datasets/reference.summary.txt build/reference.summary.txt
    diff -q datasets/reference.digests.txt build/reference/digests.txt
    @echo "build/reference matches the summary and digests in datasets/"

# Rebuild the reference dataset and commit to it, after a change that is meant to alter results.
dataset-refresh: _dataset-build
    cp build/reference.summary.txt datasets/reference.summary.txt
    cp build/reference/digests.txt datasets/reference.digests.txt

_dataset-build: _sweep-binary
    rm -rf build/reference
    build/snesbench sweep datasets/reference.toml --out build/reference > build/reference.summary.txt

_sweep-binary:
    go build -o build/snesbench ./cmd/snesbench

# Kill sweeps at many random moments, and require the folder of an undisturbed one (Linux).
sweep-kill:
    SNESBENCH_LONG=1 go test ./internal/cli -count 1 -run SweepKilledAtRandomMoments -timeout 30m -v

# Require 100,000 summary-only runs to fit in the memory of 1,000 (Linux).
sweep-memory:
    SNESBENCH_LONG=1 go test ./internal/cli -count 1 -run SweepMemory -timeout 30m -v

# Play a sweep in slices under GNU parallel; needs the package parallel.
sweep-parallel: _sweep-binary
    tools/cluster-check parallel build/snesbench

# Play a sweep as a job array on a private one-node Slurm; needs root, slurm-wlm and iproute2.
sweep-slurm: _sweep-binary
    tools/cluster-check slurm build/snesbench
