package replay

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store"
)

// Collection is the matches under the paths that a user names. It must be closed.
type Collection struct {
	*store.Set
	// Source names the user's own ROM and core.
	Source sim.Source
	// lone is set if the user named one run, or one log.
	lone bool
}

// Find opens a collection, and checks the digests of its sweeps and datasets.
func Find(ctx context.Context, paths []string, source sim.Source) (*Collection, error) {
	set, err := store.Find(ctx, paths)
	if err != nil {
		return nil, err
	}
	set.StoredOnly = true
	for _, source := range set.Sources {
		if source.LogsDeleted {
			return nil, errors.Join(fmt.Errorf("%w: the logs of %s are missing: the command that began it plays them again", store.ErrChanged, source.Name), set.Close())
		}
	}
	return Over(set, paths, source), nil
}

// Over is the collection of a set that was found under these paths.
func Over(set *store.Set, paths []string, source sim.Source) *Collection {
	c := &Collection{Set: set, Source: source}
	if len(paths) == 1 {
		kind, _ := store.KindOf(paths[0]) // finding the set has looked at it
		c.lone = kind.IsMatch()
	}
	return c
}

// WantsAudit reports whether checking the collection is a job for Audit, and not for Pick.
func (c *Collection) WantsAudit() bool { return c.Len() > 1 || c.Sources[0].InDataset() }

// sourceOf is where a run's game has its files. Among several matches, the
// user's ROM, firmware and core go only to the games that need them.
func (c *Collection) sourceOf(run *store.Run) (source sim.Source) {
	if c.lone {
		return c.Source
	}
	if run.Game.Core != nil {
		source.Core = c.Source.Core
	}
	if run.Game.Program != nil {
		source.Program = c.Source.Program
	} else if !run.Game.BuiltIn {
		source.ROM = cmp.Or(run.Source.ROM(run.Game.ROMSHA256), c.Source.ROM)
	}
	if run.Game.FirmwareSHA256 != "" {
		if source.Firmware = c.Source.Firmware; source.Firmware == "" { // a dataset's ROM has none with it
			source.ROM = cmp.Or(c.Source.ROM, source.ROM)
		}
	}
	return source
}

// ChoiceError says that one match must be picked out of several.
type ChoiceError struct {
	Matches int
	// Example is the id of one.
	Example string
}

func (e *ChoiceError) Error() string {
	return fmt.Sprintf("there are %d matches, and outputs are of one", e.Matches)
}

// Pick opens the match with an id or, if that is empty, the only one.
func (c *Collection) Pick(ctx context.Context, id string) (*Match, error) {
	if c.lone && id != "" {
		return nil, &RequestError{ErrOneRun}
	}
	var found *store.Run
	err := c.Each(ctx, func(run *store.Run) error {
		if found = run; run.ID == id || id == "" {
			return errEnough
		}
		return nil
	})
	switch {
	case err == nil && found == nil:
		return nil, errors.New("there is no match to replay")
	case err == nil:
		return nil, &RequestError{fmt.Errorf("there is no match %q: their ids are like %q", id, found.ID)}
	case !errors.Is(err, errEnough):
		return nil, err
	case id == "" && c.Len() > 1:
		return nil, &RequestError{&ChoiceError{c.Len(), found.ID}}
	case len(found.Logs) == 0:
		return nil, fmt.Errorf("only the summary of %s was kept, so it cannot be replayed", found.ID)
	}
	m, err := Open(pathsOf(found), c.sourceOf(found))
	if err == nil {
		m.run = found
	}
	return m, err
}

func pathsOf(run *store.Run) (paths []string) {
	for _, log := range run.Logs {
		paths = append(paths, log.Path)
	}
	return paths
}
