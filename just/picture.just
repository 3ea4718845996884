# Regenerate the renderer's AVX2 assembly
picture-asm:
    go generate ./pkg/machine/internal/ppu/kernel

# Check that the committed assembly is current, and test the renderer without it
picture-check: picture-asm
    git diff --exit-code -- pkg/machine/internal/ppu/kernel/avx2_amd64.s
    go test -tags purego ./pkg/machine/internal/ppu/...

# Compare the renderer with its per-pixel model on many more random scenes
picture-long:
    go test ./pkg/machine/internal/ppu/... -rapid.checks=3000

# Time a busy frame in each mode, and each kernel in Go and in assembly
picture-bench:
    go test ./pkg/machine/internal/ppu/... -run - -bench .
