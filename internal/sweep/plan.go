// Package sweep plays the grid of matches that a recipe describes, on every
// core or on several machines, into a folder that survives being killed.
package sweep

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/netcode"
	"github.com/snesbench/snesbench/internal/session"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/internal/store/sweepdir"
	"github.com/snesbench/snesbench/internal/sweep/recipe"
)

// Plan is a recipe with its files open and every cell checked. It makes runs on
// demand, for one goroutine at a time.
type Plan struct {
	Recipe   *recipe.Recipe
	Manifest sweepdir.Manifest
	// Warnings are what is probably not meant.
	Warnings []string
	// TraceReadings say how each trace was read.
	TraceReadings []string
	// Files are those that the recipe names.
	Files []string
	// Visual says that some run compares pictures.
	Visual bool

	resolver spec.Resolver
	// last is the cell made most recently, which the next seed will want again.
	last *cell
}

// cell is one combination of settings.
type cell struct {
	number, baseline int
	grid             *recipe.Grid
	settings         recipe.Settings
	job              session.Job
}

const maxWarnings = 10

// Load reads a recipe and checks every match of it, so that none fails hours later.
func Load(ctx context.Context, path string) (*Plan, error) {
	r, err := recipe.Read(path)
	if err != nil {
		return nil, err
	}
	p := &Plan{Recipe: r, resolver: spec.Resolver{Folder: filepath.Dir(path), ReadInputs: store.Inputs, Context: ctx}, Warnings: slices.Clone(r.Warnings)}
	p.Manifest = sweepdir.Manifest{Format: sweepdir.Format, About: r.About, Shard: sweepdir.Whole}
	if p.Manifest.Netcode, err = probeNetcode(ctx, probes); err != nil {
		return nil, err
	}
	if err = p.count(); err == nil {
		err = p.survey(ctx)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return p, nil
}

func (p *Plan) count() error {
	for _, grid := range p.Recipe.Grids {
		runs := int64(p.Manifest.Runs) + int64(grid.Cells())*int64(grid.Seeds.Count)
		if runs > recipe.MaxRuns {
			return fmt.Errorf("more than the limit of %d runs: shorten an axis, or use fewer seeds", recipe.MaxRuns)
		}
		p.Manifest.Cells, p.Manifest.Runs = p.Manifest.Cells+grid.Cells(), int(runs)
	}
	return nil
}

// keys lists every setting and label that the recipe gives.
func (p *Plan) keys() ([]string, error) {
	all := recipe.Settings{}
	for _, grid := range p.Recipe.Grids {
		given := maps.Clone(grid.Fixed)
		for _, axis := range grid.Axes {
			for _, choice := range axis.Choices {
				maps.Copy(given, choice)
			}
		}
		for _, key := range slices.Sorted(maps.Keys(given)) {
			switch label := slices.Contains(grid.Labels, key); {
			case label && !mayLabel(key):
				return nil, fmt.Errorf("%s: an axis whose tables have a name needs a key of its own, not that of a setting", key)
			case !label && !isSetting(key):
				return nil, unknownSetting(key)
			}
		}
		maps.Copy(all, given)
	}
	return slices.SortedFunc(maps.Keys(all), recipe.CompareKeys), nil
}

// survey goes over the cells once, for the axes, the games and the fingerprint.
func (p *Plan) survey(ctx context.Context) error {
	keys, err := p.keys()
	if err != nil {
		return err
	}
	m, hash := &p.Manifest, sha256.New()
	encoder, axes, seen := json.NewEncoder(hash), make([]sweepdir.Axis, len(keys)), map[[2]string]bool{}
	costed, ahead, named := false, false, map[string]bool{}
	hashed := map[netcode.Command]bool{}
	for number := range m.Cells {
		c, err := p.cell(number)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		for i, key := range keys {
			if value := c.value(key); !seen[[2]string{key, value}] {
				seen[[2]string{key, value}], axes[i] = true, sweepdir.Axis{Name: key, Values: append(axes[i].Values, value)}
			}
		}
		s := c.job.Spec
		if !slices.ContainsFunc(m.Games, func(game sim.Description) bool { return game.Match(s.Game) == nil }) {
			m.Games = append(m.Games, s.Game)
		}
		p.Visual, costed = p.Visual || s.Visual, costed || s.Profile.Peer1.FrameCost+s.Profile.Peer2.FrameCost > 0
		ahead = ahead || s.RunsAhead()
		p.noteWarnings(c)
		for _, file := range c.job.Files {
			if !named[file] {
				named[file], p.Files = true, append(p.Files, file)
			}
		}
		if err := cmp.Or(encoder.Encode(s), encoder.Encode(c.baseline)); err != nil {
			return err
		}
		if command := c.job.Origin.Netcode; s.Netcode != nil && !hashed[command] { // its build and options are in no Spec
			hashed[command] = true
			fmt.Fprintln(hash, command.Config().Digest())
		}
		if whole := c.job.WholeRecording(); whole != nil {
			fmt.Fprintln(hash, *whole)
		}
	}
	m.Axes = slices.DeleteFunc(axes, func(axis sweepdir.Axis) bool { return len(axis.Values) < 2 })
	p.chooseFigures(costed, ahead)
	for _, grid := range p.Recipe.Grids {
		fmt.Fprintln(hash, grid.Cells(), grid.Seeds, grid.Keep)
	}
	err = encoder.Encode(m)
	m.Fingerprint = hex.EncodeToString(hash.Sum(nil))
	return err
}

func (p *Plan) chooseFigures(costed, ahead bool) {
	figures := figure.Headline()
	if costed {
		figures = append(figures, "cpu_pct")
	} else {
		figures = slices.DeleteFunc(figures, func(name string) bool { return name == "late_frames_per_minute" })
	}
	if p.Visual {
		figures = append(figures, "wrong_frames_pct")
	}
	if ahead {
		figures = append(figures, "hidden_lag_ms")
	}
	if p.Recipe.Figures != nil {
		figures = p.Recipe.Figures
	}
	p.Manifest.Figures = figures
}

func (p *Plan) noteWarnings(c *cell) {
	if reading := c.job.TraceReading(); reading != "" && !slices.Contains(p.TraceReadings, reading) {
		p.TraceReadings = append(p.TraceReadings, reading)
	}
	warnings := c.job.Forewarnings()
	if c.grid.Seeds.Count > 1 {
		warnings = append(warnings, c.job.SeedWarnings()...)
	}
	p.Warnings = addWarnings(p.Warnings, warnings)
}

// addWarnings keeps each once, and only the first few.
func addWarnings(kept, more []string) []string {
	for _, warning := range more {
		if len(kept) < maxWarnings && !slices.Contains(kept, warning) {
			kept = append(kept, warning)
		}
	}
	return kept
}

func (p *Plan) cell(number int) (*cell, error) {
	if p.last != nil && p.last.number == number {
		return p.last, nil
	}
	c, within := &cell{number: number}, number
	for i := range p.Recipe.Grids {
		if c.grid = &p.Recipe.Grids[i]; within < c.grid.Cells() {
			break
		}
		within -= c.grid.Cells()
	}
	c.settings, c.baseline = c.grid.Cell(within)
	c.baseline += number - within
	var err error
	if c.job, err = resolve(&p.resolver, c.settings, c.grid.Labels); err != nil {
		return nil, c.locate(err)
	}
	p.last = c
	return c, nil
}

// locate adds to an error the choices that led to it.
func (c *cell) locate(err error) error {
	var chosen []string
	for _, key := range slices.SortedFunc(maps.Keys(c.settings), recipe.CompareKeys) {
		if c.settings[key] != c.grid.Fixed[key] {
			chosen = append(chosen, key+" "+c.settings[key])
		}
	}
	if chosen == nil {
		return err
	}
	return fmt.Errorf("with %s: %w", strings.Join(chosen, ", "), err)
}

// value is a setting as the recipe gives it, or else as it stands by default.
func (c *cell) value(key string) string {
	return cmp.Or(c.settings[key], c.job.Spec.Get(key))
}

// task is a run before it is played.
type task struct {
	run sweepdir.Run
	job session.Job
}

func (p *Plan) task(index int) (*task, error) {
	firstCell, within := 0, index
	var grid recipe.Grid
	for _, grid = range p.Recipe.Grids {
		if within < grid.Cells()*grid.Seeds.Count {
			break
		}
		firstCell, within = firstCell+grid.Cells(), within-grid.Cells()*grid.Seeds.Count
	}
	c, err := p.cell(firstCell + within/grid.Seeds.Count)
	if err != nil {
		return nil, err
	}
	t := &task{job: c.job, run: sweepdir.Run{
		ID: sweepdir.ID(index), Index: index, Cell: c.number, Baseline: c.baseline, Axes: map[string]string{},
	}}
	for _, axis := range p.Manifest.Axes {
		t.run.Axes[axis.Name] = c.value(axis.Name)
	}
	t.job.SetSeed(grid.Seeds.At(within % grid.Seeds.Count))
	if t.job.Spec.Visual {
		t.job.Survey = new(session.Survey) // a game that ignores its players shows no wrong frame
	}
	t.job.Events, t.job.Timings = grid.Keep != recipe.Summaries, grid.Keep == recipe.Timings
	return t, nil
}

// Command is the line for a shell that plays one run again, alone.
func (p *Plan) Command(index int) (string, error) {
	t, err := p.task(index)
	if err != nil {
		return "", err
	}
	return t.job.Spec.Command(t.job.Origin), nil
}

// DefaultFolder is the same for the same sweep, so that repeating a command resumes it.
func (p *Plan) DefaultFolder(shard sweepdir.Shard) string {
	const digits = 8
	name := rundir.SafeName(p.Recipe.Name()) + "-" + p.Manifest.Fingerprint[:digits]
	if shard != sweepdir.Whole {
		name += "-" + strconv.Itoa(shard.Number) + "of" + strconv.Itoa(shard.Of)
	}
	return filepath.Join(rundir.Root, name)
}
