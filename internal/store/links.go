package store

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/snesbench/snesbench/internal/store/dataset"
	"github.com/snesbench/snesbench/internal/store/linklog"
	"github.com/snesbench/snesbench/internal/store/rundir"
)

// Link is what `snesbench link` logged of another program's traffic.
type Link struct {
	// Name is unique in the Set, and safe as an element of a path.
	Name string
	// Path is the log's.
	Path string
}

// FindWithLinks is Find for a command that takes links too.
func FindWithLinks(ctx context.Context, paths []string) (*Set, error) {
	return (&Set{withLinks: true}).find(ctx, paths)
}

func (s *Set) addLink(log string) error {
	if info, err := os.Stat(log); err == nil && info.IsDir() {
		log = filepath.Join(log, rundir.LinkLog)
	}
	absolute, first, err := s.firstVisit(log)
	if err != nil || !first {
		return err
	}
	name := strings.TrimSuffix(strings.TrimSuffix(filepath.Base(log), ".zst"), ".jsonl")
	if folder := filepath.Dir(log); filepath.Base(log) == rundir.LinkLog {
		if name = filepath.Base(filepath.Dir(absolute)); !exists(filepath.Join(folder, rundir.Summary)) {
			s.warnf("%s has no %s, so its link may not have ended: its figures are those of the log so far", folder, rundir.Summary)
		}
	}
	s.Links = append(s.Links, &Link{name, log})
	return nil
}

func (s *Set) addPackedLinks(d *dataset.Dataset) error {
	for _, name := range d.Links {
		log := d.Path(path.Join(dataset.LinksFolder, name, rundir.LinkLog))
		if log == "" {
			return &dataset.MismatchError{Name: dataset.ManifestFile, Problem: "names a folder outside the dataset"}
		}
		if s.withLinks {
			s.Links = append(s.Links, &Link{name, log})
		}
	}
	return nil
}

// Read gives the link's header and its figures, which always come from the log.
// It passes each record to visit, if there is one.
func (l *Link) Read(ctx context.Context, visit func(*linklog.Record) error) (linklog.Header, linklog.Summary, error) {
	return linklog.Read(l.Path, func(record *linklog.Record) error {
		if err := ctx.Err(); err != nil || visit == nil {
			return err
		}
		return visit(record)
	})
}
