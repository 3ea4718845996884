package sweep

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/internal/store/sweepdir"
)

// Merge joins every slice of a sweep into the folder that one machine would
// have written. It leaves the slices alone, and resumes as a sweep does.
func Merge(ctx context.Context, out string, paths []string) (_ *sweepdir.Folder, err error) {
	parts, err := openSlices(paths)
	if err != nil {
		return nil, err
	}
	manifest := parts[0].Manifest
	manifest.Shard = sweepdir.Whole
	text, err := parts[0].Recipe()
	if err != nil {
		return nil, err
	}
	cursors := make([]*sweepdir.Cursor, len(parts))
	for i, part := range parts {
		if cursors[i], err = part.Cursor(); err != nil {
			return nil, err
		}
		defer cursors[i].Close()
	}
	w, err := sweepdir.Resume(ctx, out, manifest, text)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, w.Close()) }()

	if err := copyPortable(parts[0], w); err != nil {
		return nil, err
	}
	lost := w.Lost
	for index := range manifest.Runs {
		from := index % len(parts)
		run, line, err := cursors[from].Next()
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		switch {
		case len(lost) > 0 && lost[0].Index == index:
			lost, err = lost[1:], copyLog(parts[from], w.Folder, run)
		case index == w.Written():
			if err = copyLog(parts[from], w.Folder, run); err == nil {
				err = w.AppendLine(line)
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return w.Folder, w.Finish()
}

func copyLog(from, to *sweepdir.Folder, run *sweepdir.Run) error {
	if err := from.CheckLog(run); err != nil || run.Digest == "" {
		return err
	}
	if err := os.RemoveAll(to.RunFolder(run)); err != nil {
		return err
	}
	return os.CopyFS(to.RunFolder(run), os.DirFS(from.RunFolder(run)))
}

// openSlices gives each slice of one sweep once, in order, all finished.
func openSlices(paths []string) ([]*sweepdir.Folder, error) {
	var first *sweepdir.Folder
	var parts []*sweepdir.Folder
	for _, path := range paths {
		part, err := sweepdir.Open(path)
		if err != nil {
			return nil, err
		}
		if first == nil {
			first, parts = part, make([]*sweepdir.Folder, part.Shard.Of)
		}
		if err := part.SameSweep(first.Manifest); err != nil {
			return nil, fmt.Errorf("cannot merge %s with %s: it was played under %w", path, first.Path, err)
		}
		if part.Shard.Of != first.Shard.Of {
			return nil, fmt.Errorf("%s is slice %s and %s is slice %s: they cut the sweep in different ways", first.Path, first.Shard, path, part.Shard)
		}
		if twin := parts[part.Shard.Number-1]; twin != nil {
			return nil, fmt.Errorf("slice %s is doubled, in %s and %s: give it once", part.Shard, twin.Path, path)
		}
		parts[part.Shard.Number-1] = part
	}
	if first == nil || slices.Contains(parts, nil) {
		return nil, missing(parts)
	}
	for _, part := range parts {
		if err := part.CheckDigests(); err != nil {
			return nil, err
		}
	}
	return parts, nil
}

func missing(parts []*sweepdir.Folder) error {
	var numbers []string
	for i, part := range parts {
		if part == nil {
			numbers = append(numbers, strconv.Itoa(i+1))
		}
	}
	return fmt.Errorf("missing slice %s of %d: play each with --shard I/%[2]d, and give every folder", strings.Join(numbers, ","), len(parts))
}
