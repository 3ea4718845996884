package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/snesbench/snesbench/internal/store/dataset"
	"github.com/snesbench/snesbench/internal/store/sweepdir"
)

// ErrChanged says that a sweep is not what its digests describe.
var ErrChanged = errors.New("the sweep was changed or damaged")

// IsChanged reports whether an error says that a sweep or a dataset is not what its digests describe.
func IsChanged(err error) bool {
	_, ofDataset := errors.AsType[*dataset.MismatchError](err)
	return ofDataset || errors.Is(err, ErrChanged)
}

// checkSweep holds a sweep against its digests. One that is unfinished is
// checked as far as it goes, and whoever visits its runs learns that they stop short.
func (s *Set) checkSweep(ctx context.Context, source *Source) error {
	sweep := source.folder
	finished := exists(filepath.Join(sweep.Path, sweepdir.DigestsFile))
	if finished {
		if err := sweep.CheckDigests(); err != nil {
			return changed(err)
		}
		s.FilesChecked++
	}
	// People delete the logs of a large sweep, and keep its figures.
	hasLogs := exists(filepath.Join(sweep.Path, sweepdir.LogsFolder))
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	err := sweep.EachRun(func(run *sweepdir.Run) error {
		switch {
		case run.Digest == "":
		case hasLogs:
			s.FilesChecked++
			group.Go(func() error { return sweep.CheckLog(run) })
		default:
			source.LogsDeleted = true
		}
		return groupCtx.Err()
	})
	switch err = cmp.Or(group.Wait(), err); {
	case errors.Is(err, sweepdir.ErrUnfinished):
	case err != nil:
		return changed(err)
	case !finished:
		s.warnf("%s has no %s, so its summaries could not be checked: repeat the command that began it", sweep.Path, sweepdir.DigestsFile)
	}
	if source.LogsDeleted {
		s.warnf("%s has lost its folder of logs, so only its summaries are used: the command that began it plays them again", sweep.Path)
	}
	return nil
}

// changed marks a fault of the contents, and leaves one of the disk alone.
func changed(err error) error {
	if errors.Is(err, sweepdir.ErrDamaged) || errors.Is(err, sweepdir.ErrUnfinished) || errors.Is(err, sweepdir.ErrDigests) {
		return fmt.Errorf("%w: %w", ErrChanged, err)
	}
	return err
}
