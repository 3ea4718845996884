package store

import (
	"context"

	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Shape is zero for a match of log format 1.
func (r *Run) Shape() (telemetry.Shape, error) {
	switch {
	case len(r.Logs) == 0 && !r.IsSession():
		return telemetry.Shape{}, nil
	case len(r.Logs) == 0:
		return telemetry.Shape{Players: r.Game.Players(), InputWords: r.Game.InputWords(), Spectators: len(r.Peers) - r.Game.Players()}, nil
	}
	log, err := rundir.Open(r.Logs[0].Path)
	if err != nil {
		return telemetry.Shape{}, err
	}
	defer log.Close()
	return log.Header().Shape, nil
}

// Widest has the most players and the widest input of any match in the set. It is
// zero if all of them are of log format 1.
func (s *Set) Widest(ctx context.Context) (widest telemetry.Shape, err error) {
	cover := func(shape telemetry.Shape) {
		widest.Players, widest.InputWords = max(widest.Players, shape.Players), max(widest.InputWords, shape.InputWords)
	}
	for _, source := range s.Sources {
		if source.sides != nil {
			cover(source.sides[0].header.Shape)
			continue
		}
		err := source.Each(ctx, func(run *Run) error {
			if !run.IsSession() { // which spares a look at its log
				return nil
			}
			shape, err := run.Shape()
			cover(shape)
			return err
		})
		if err != nil {
			return widest, err
		}
	}
	return widest, nil
}
