package replay

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/internal/store/dataset"
	"github.com/snesbench/snesbench/internal/store/rundir"
)

// Collection is the matches under the paths that a user names: one run or log,
// the two sides of a real match, a folder of runs, a sweep or a dataset. It must
// be closed.
type Collection struct {
	// Source names the user's own ROM and core.
	Source sim.Source

	// Exactly one of these is set.
	lone    string
	set     *store.Set
	dataset *dataset.Dataset
}

// entry is one match of a collection.
type entry struct {
	id   string
	logs []string // none if only its summary was kept
	session.Result
}

// Find opens a collection. A dataset's digests are checked, and a changed file
// gives a *dataset.MismatchError.
func Find(ctx context.Context, paths []string, source sim.Source) (_ *Collection, err error) {
	c := &Collection{Source: source}
	switch {
	case len(paths) == 1 && dataset.Is(paths[0]):
		c.dataset, err = dataset.Open(ctx, paths[0])
	case len(paths) == 1 && isRun(paths[0]):
		c.lone = paths[0]
	default:
		c.set, err = store.Find(ctx, paths)
	}
	return c, err
}

func isRun(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return true // opening it says what is wrong
	}
	_, err := os.Stat(filepath.Join(path, rundir.Events))
	return err == nil
}

// Close removes what was unpacked.
func (c *Collection) Close() error {
	switch {
	case c.dataset != nil:
		return c.dataset.Close()
	case c.set != nil:
		return c.set.Close()
	}
	return nil
}

// Len is the number of matches.
func (c *Collection) Len() int {
	switch {
	case c.dataset != nil:
		return c.dataset.Runs
	case c.set != nil:
		return c.set.Len()
	}
	return 1
}

// IsDataset reports whether the collection is a dataset.
func (c *Collection) IsDataset() bool { return c.dataset != nil }

func (c *Collection) each(ctx context.Context, visit func(entry) error) error {
	if c.dataset != nil {
		return c.dataset.EachRun(func(run *dataset.Run) error { return visit(entry{run.ID, run.Folders, run.Result}) })
	}
	return c.set.Each(ctx, func(run *store.Run) error {
		e := entry{id: run.ID, Result: run.Result}
		for _, log := range run.Logs {
			e.logs = append(e.logs, log.Path)
		}
		return visit(e)
	})
}

// sourceOf is where a game's files are. The user's ROM and core go only to the games that need them.
func (c *Collection) sourceOf(game sim.Description) (source sim.Source) {
	if game.Core != nil {
		source.Core = c.Source.Core
	}
	if !game.BuiltIn && c.dataset != nil {
		source.ROM = c.dataset.ROM(game.ROMSHA256)
	}
	if !game.BuiltIn && source.ROM == "" {
		source.ROM = c.Source.ROM
	}
	return source
}

// Pick opens the match with an id or, if that is empty, the only one.
func (c *Collection) Pick(ctx context.Context, id string) (*Match, error) {
	if c.lone != "" && id != "" {
		return nil, &RequestError{"--run picks a match of a dataset, a sweep or a folder of runs, and this is one run"}
	} else if c.lone != "" {
		return Open([]string{c.lone}, c.Source)
	}
	var example string
	var found entry
	err := c.each(ctx, func(e entry) error {
		if example = e.id; e.id == id || id == "" {
			found = e
			return errEnough
		}
		return nil
	})
	switch {
	case err == nil:
		return nil, &RequestError{fmt.Sprintf("there is no match %q: their ids are like %q", id, example)}
	case !errors.Is(err, errEnough):
		return nil, err
	case id == "" && c.Len() > 1:
		return nil, &RequestError{fmt.Sprintf("there are %d matches, and outputs are of one: pick it, as with --run %s", c.Len(), example)}
	case len(found.logs) == 0:
		return nil, fmt.Errorf("only the summary of %s was kept, so it cannot be replayed", found.id)
	}
	return Open(found.logs, c.sourceOf(found.Game))
}
