package export

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/store"
)

func TestParquetEventsAddUpToTheirPeersFigures(t *testing.T) {
	set := fixtures.Must(store.Find(t.Context(), []string{"testdata/v1.tar.zst"}))
	defer set.Close()
	out := t.TempDir()
	result := fixtures.Must(Write(t.Context(), set, Options{Format: Parquet, Out: out}))

	type row struct {
		Run         string `parquet:"run_id,optional"`
		Peer        int64  `parquet:"peer,optional"`
		Depth       int64  `parquet:"depth,optional"`
		Shown       int64  `parquet:"frames_shown,optional"`
		Resimulated int64  `parquet:"resimulated_frames,optional"`
	}
	read := func(table string) []row {
		return fixtures.Must(parquet.ReadFile[row](filepath.Join(out, table+parquetSuffix)))
	}
	frames, rollbacks, logged := read("frames"), read("rollbacks"), 0
	for _, peer := range read("peers") {
		of := func(rows []row) []row {
			return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return r.Run != peer.Run || r.Peer != peer.Peer })
		}
		shown, rerun := int64(len(of(frames))), int64(0)
		if shown == 0 {
			continue
		}
		logged++
		for _, rollback := range of(rollbacks) {
			rerun += rollback.Depth
		}
		if shown != peer.Shown || rerun != peer.Resimulated {
			t.Errorf("%d frames shown and %d re-run for %+v", shown, rerun, peer)
		}
	}
	if result.Runs != 5 || len(read("runs")) != 5 || result.WithoutLog != 2 || logged != 6 || len(rollbacks) == 0 {
		t.Errorf("%d peers with frames and %d rollbacks in %+v", logged, len(rollbacks), result)
	}
}
