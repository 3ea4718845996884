// Package export writes matches as a table for a spreadsheet, as Parquet, as a
// dataset that anyone can check, or as a search engine's bulk file. It holds
// one run's summary in memory at a time, and none of its log.
package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/store"
)

// Format is a kind of export.
type Format string

// The formats.
const (
	CSV     Format = "csv"
	Parquet Format = "parquet"
	Tar     Format = "tar"
	Elastic Format = "elastic"
)

// tablesFormat is the version of the tables, stored under formatKey. New columns do not raise it.
const (
	tablesFormat = 1
	formatKey    = "snesbench_format"
)

// Options say what to write.
type Options struct {
	Format Format
	// Out is a folder, or the file itself where a format has one main file.
	Out   string
	Force bool
	// Timings adds what the hosts measured.
	Timings bool
	// Observations are for Parquet, and may be nil.
	Observations *Observations
	// Read are more files that no output may replace.
	Read []string
	// Index is for Elastic, and must pass CheckIndex.
	Index string

	// The rest are for Tar. States and ROMs add what may not be the user's to share.
	States         bool
	ROMs           []string
	Title, Licence string
	Authors        []string

	// Progress, if set, is told how many runs are written.
	Progress func(runs int)
}

// Result is what was written.
type Result struct {
	Format Format `json:"format"`
	Runs   int    `json:"runs"`
	// Links counts the records of `snesbench link`.
	Links int `json:"links,omitempty"`
	// Observations counts the rows that Observed runs and recordings gave.
	Observations int `json:"observations,omitempty"`
	Observed     int `json:"observed,omitempty"`
	// WithoutLog counts the runs of which a sweep kept only the summary.
	WithoutLog int          `json:"runs_without_log"`
	Files      []files.File `json:"files"`
	Warnings   []string     `json:"warnings,omitempty"`
	// RecipeNeeds are the files and programs that a dataset's recipes name, and that it does not hold.
	RecipeNeeds []string `json:"recipe_needs,omitempty"`
	// WithoutStart counts the runs of a dataset that others cannot replay, since the state or save that they began from is left out.
	WithoutStart int `json:"runs_without_start,omitempty"`
}

type exporter struct {
	Options
	ctx       context.Context
	set       *store.Set
	summaries *summaries
	files     *files.Staged
	result    Result
}

// Write exports the set. If it fails, it leaves no file behind and changes none.
func Write(ctx context.Context, set *store.Set, options Options) (Result, error) {
	if options.Format == Tar {
		if err := set.UsePortable(); err != nil {
			return Result{}, err
		}
	}
	widest, err := set.Widest(ctx)
	if err != nil {
		return Result{}, err
	}
	e := &exporter{
		Options: options, ctx: ctx, set: set, summaries: newSummaries(set.Axes(), widest, options.Timings),
		files: &files.Staged{Replace: options.Force}, result: Result{Format: options.Format, Links: len(set.Links), Warnings: set.Warnings},
	}
	write, ok := map[Format]func() error{CSV: e.writeCSV, Parquet: e.writeParquet, Tar: e.writeTar, Elastic: e.writeElastic}[e.Format]
	if !ok || e.Out == "" {
		return Result{}, errors.New("an export needs a known format and a path")
	}
	defer e.files.Discard()
	if err = write(); err == nil {
		e.result.Files, err = e.files.Commit()
	}
	if e.Format != CSV && e.result.WithoutLog > 0 {
		e.warnf("%d of the %d runs have a summary but no log, so none of their events are exported, and they cannot be played again", e.result.WithoutLog, e.result.Runs)
	}
	return e.result, err
}

func (e *exporter) eachRun(write func(*store.Run) error) error {
	timed := !e.Timings
	err := e.set.Each(e.ctx, func(run *store.Run) error {
		if err := write(run); err != nil {
			return err
		}
		timed = timed || run.Timed()
		if e.result.Runs++; len(run.Logs) == 0 {
			e.result.WithoutLog++
		}
		if e.Progress != nil {
			e.Progress(e.result.Runs)
		}
		return nil
	})
	if !timed {
		e.warnf("none of the runs kept the host's timings: run and peer record them")
	}
	return err
}

// create starts a file, unless it would replace one that the export reads.
func (e *exporter) create(path string) (*files.Output, error) {
	if err := cmp.Or(e.set.Spare(path), files.CheckDistinct(path, slices.Concat(e.ROMs, e.Read)...)); err != nil {
		return nil, err
	}
	return e.files.Create(path)
}

// pathOf is Out if it has the suffix, and else the file of that name in it.
func (e *exporter) pathOf(name, suffix string) string {
	if strings.EqualFold(filepath.Ext(e.Out), suffix) {
		return e.Out
	}
	return filepath.Join(e.Out, name)
}

// beside is where a second file goes, given what pathOf made of the main one's name.
func beside(main, mainName, name string) string {
	if stem, usual := strings.CutSuffix(main, mainName); usual {
		return stem + name
	}
	return strings.TrimSuffix(main, filepath.Ext(main)) + "." + name
}

func (e *exporter) warnf(format string, args ...any) {
	e.result.Warnings = append(e.result.Warnings, fmt.Sprintf(format, args...))
}
