# Holds the sound unit's fast paths to its reference mode on 5,000 random programs, with and without assembly.
sound-random:
    go test ./pkg/machine/internal/apu -run FastEqualsReference -rapid.checks=4000
    go test ./pkg/machine/internal/apu -run FastEqualsReference -rapid.checks=1000 -tags purego

# Regenerates the DSP's AVX2 passes and fails if the committed ones differ.
sound-asm:
    go generate ./pkg/machine/internal/apu/dsp
    git diff --exit-code pkg/machine/internal/apu/dsp/avx2_amd64.s
