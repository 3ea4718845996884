package udp

import (
	"path/filepath"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// givenStates keeps each state that this side joins from in the run folder, since its
// log cannot be replayed without it. The record that names its frame comes just after it.
type givenStates struct {
	rollback.StateFiler
	folder string
	latest []byte
	// writes keep the disk from holding up a tick.
	writes errgroup.Group
}

func (g *givenStates) Import(state []byte) error {
	g.latest = slices.Clone(state)
	return g.StateFiler.Import(state)
}

func (g *givenStates) Emit(r *telemetry.Record) error {
	if r.Type == telemetry.TypeJoin {
		path, state := filepath.Join(g.folder, rundir.JoinState(r.Frame)), g.latest
		g.writes.Go(func() error { return files.Write(path, state) })
	}
	return nil
}
