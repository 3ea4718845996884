package store

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
)

func stateOf(kind sim.Kind) []byte {
	instance := fixtures.Must(fixtures.Must(games.Open(sim.Source{Kind: kind})).New(sim.Options{}))
	defer instance.Close()
	return fixtures.Must(instance.Export(sim.Live))
}

func TestTheContentsSayWhatAPathHolds(t *testing.T) {
	log := logOf(t, completed)
	const packedDataset = "../export/testdata/v1.tar.zst"
	for want, all := range map[Kind][][]byte{
		KindLog:         {log, log[:20], unpacked(log), append([]byte("\ufeff\r\n"), unpacked(log)...)},
		KindState:       {stateOf(sim.SNES), stateOf(sim.Arena)},
		KindFingerprint: {fixtures.Must(os.ReadFile("../verify/golden/arena.fingerprint"))},
		KindDataset:     {fixtures.Must(os.ReadFile(packedDataset))},
		KindMovie:       {[]byte("SMV\x1a...."), []byte("PK\x03\x04....")},
		KindOther:       {nil, []byte("8000 0000\n"), []byte("snesbench inputs\n"), zstd.EncodeTo(nil, []byte("8000 0000\n"))},
	} {
		for _, data := range all {
			if got, err := KindOf(put(t, filepath.Join(t.TempDir(), "misleading.png"), data)); got != want {
				t.Errorf("%.30q is %s (%v), want %s", data, got, err, want)
			}
		}
	}
	unpackedDataset := filepath.Dir(put(t, filepath.Join(t.TempDir(), "dataset.json"), nil))
	for path, want := range map[string]Kind{
		"sweepdir/testdata/v1/runs/r000000": KindRun, "sweepdir/testdata/v1": KindSweep, "sweepdir": KindFolder, unpackedDataset: KindDataset, "absent": "",
	} {
		if got, err := KindOf(path); got != want || (err != nil) != (want == "") {
			t.Errorf("%s is %s (%v), want %s", path, got, err, want)
		}
	}
}
