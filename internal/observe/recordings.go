package observe

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/snesbench/snesbench/internal/spec"
)

// Recordings are movies and inputs files, to be played on one game.
type Recordings struct {
	Paths []string
	// Resolve gives the play of one. Only those that are under way are held in memory.
	Resolve func(path string) (spec.Job, error)
	// Unique turns a file's name into an id that no run has.
	Unique func(name string) string
}

// Each visits them in order.
func (r Recordings) Each(plan *Plan, visit func(Source) error) error {
	for _, path := range r.Paths {
		job, err := r.Resolve(path)
		if err != nil {
			return err
		}
		id := r.Unique(filepath.Base(path))
		if id != filepath.Base(path) {
			job.Warnings = append(job.Warnings, fmt.Sprintf("%s has the run_id %s", path, id))
		}
		if recorded := job.Spec.Inputs.Frames; recorded < job.Spec.Frames {
			job.Warnings = append(job.Warnings, fmt.Sprintf("%s has %d of the %d frames, and the pads are released for the rest: leave out the length", path, recorded, job.Spec.Frames))
		}
		err = visit(Source{id, func(ctx context.Context, emit func(Row) error) ([]string, error) {
			err := plan.Play(ctx, job.Game, job.Feed(), job.Spec.Frames, emit)
			return append(job.Warnings, job.Game.Warnings()...), err
		}})
		if err != nil {
			return err
		}
	}
	return nil
}
