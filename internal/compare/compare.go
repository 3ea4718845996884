// Package compare pairs the matches of two runs or sweeps by seed, and gives the
// differences between them. It is the gate against regressions.
package compare

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// MaxRuns is the most matches on each side. They are held in memory, at about 2 KB each.
const MaxRuns = 1_000_000

// maxStoredWarnings is how many of the matches' own warnings are repeated.
const maxStoredWarnings = 10

// Result is a comparison.
type Result struct {
	// Axes are the settings that vary within a side, and so tell the cells apart.
	Axes       []string  `json:"axes"`
	Cells      []*Cell   `json:"cells"`
	Conditions []string  `json:"conditions,omitempty"`
	Failures   []Failure `json:"failures,omitempty"`
	Passed     bool      `json:"passed"`
	Warnings   []string  `json:"warnings,omitempty"`

	// dropped has a match of each of the base's settings that the new side lacks.
	dropped []*match
}

// Cell is one setting of the new side, over the seeds that both sides played.
type Cell struct {
	Axes map[string]string `json:"axes"`
	Base figure.Tally      `json:"base"`
	New  figure.Tally      `json:"new"`
	// Pairs counts the seeds that completed on both sides, which Figures are over.
	Pairs int `json:"pairs"`
	// Broken counts those that completed, or that all their peers finished, only on the base.
	Broken  int                   `json:"broken"`
	Figures map[string]Difference `json:"figures"`

	name       string
	base, news *figure.Fold
	// uneven says that the two sides' matches differ in length.
	uneven bool
}

// Difference is one figure of the worse peer of each match.
type Difference struct {
	Base figure.Estimate `json:"base"`
	New  figure.Estimate `json:"new"`
	// Change is new minus base, seed by seed.
	Change figure.Estimate `json:"change"`
	// PeerChanges is the change in each peer's own mean.
	PeerChanges []float64 `json:"peer_changes"`
}

// Run compares what two paths hold, and holds the differences to the conditions.
func Run(ctx context.Context, basePath, newPath string, conditions []Condition) (*Result, error) {
	r := &Result{}
	base, err := r.read(ctx, basePath)
	if err != nil {
		return nil, err
	}
	news, err := r.read(ctx, newPath)
	if err != nil {
		return nil, err
	}
	if err := r.pair(base, news); err != nil {
		return nil, err
	}
	r.judge(conditions)
	return r, nil
}

type match struct {
	id      string
	axes    map[string]string
	seed    uint64
	summary telemetry.Summary
	// players and lost count who played, and the peers that did not finish.
	players, lost int
}

type side struct {
	path    string
	matches []*match
	// varying are the settings that are not the same in all of the matches.
	varying []string
}

func (r *Result) read(ctx context.Context, path string) (*side, error) {
	set, err := store.Find(ctx, []string{path})
	if err != nil {
		return nil, err
	}
	defer set.Close()
	if set.Len() > MaxRuns {
		return nil, fmt.Errorf("%s has %d runs, and the limit is %d: compare fewer seeds or settings", path, set.Len(), MaxRuns)
	}
	r.Warnings = append(r.Warnings, set.Warnings...)
	s := &side{path: path}
	err = set.Each(ctx, func(run *store.Run) error {
		for _, warning := range run.Warnings {
			if len(r.Warnings) < maxStoredWarnings {
				r.warnf("%s: %s", path, warning)
			}
		}
		axes := map[string]string{profileAxis: run.Profile}
		maps.Copy(axes, run.Axes)
		s.matches = append(s.matches, &match{run.ID, axes, run.Seed, run.Summary, run.Game.Players(), len(run.LostPeers)})
		return nil
	})
	var names []string
	if slices.ContainsFunc(set.Sources, func(source *store.Source) bool { return source.Sweep == nil }) {
		names = []string{profileAxis}
	}
	for _, axis := range set.Axes() {
		names = append(names, axis.Name)
	}
	for _, name := range names {
		if !slices.Contains(s.varying, name) && slices.ContainsFunc(s.matches, func(m *match) bool { return m.axes[name] != s.matches[0].axes[name] }) {
			s.varying = append(s.varying, name)
		}
	}
	return s, err
}

// profileAxis is known of every match, whether or not a sweep varied it.
const profileAxis = "profile"

type seat struct {
	setting string
	seed    uint64
}

// seats indexes the matches by some of their settings, and refuses two that those cannot tell apart.
func (s *side) seats(axes []string) (map[seat]*match, error) {
	seats := make(map[seat]*match, len(s.matches))
	for _, m := range s.matches {
		at := seat{describe(axes, m.axes), m.seed}
		if other, taken := seats[at]; taken {
			return nil, fmt.Errorf("in %s, %s and %s both have seed %d and nothing to tell them apart by: name one run or one sweep", s.path, other.id, m.id, m.seed)
		}
		seats[at] = m
	}
	return seats, nil
}

func describe(names []string, axes map[string]string) string {
	var parts []string
	for _, name := range names {
		parts = append(parts, name+" "+cmp.Or(axes[name], "-"))
	}
	return strings.Join(parts, ", ")
}

// pair gives each new match the base's match of the same seed that agrees in
// all that varies in the base. A base of one setting thus serves every new one.
func (r *Result) pair(base, news *side) error {
	r.Axes = append([]string{}, base.varying...)
	for _, name := range news.varying {
		if !slices.Contains(r.Axes, name) {
			r.Axes = append(r.Axes, name)
		}
	}
	seats, err := base.seats(base.varying)
	if _, twice := news.seats(r.Axes); cmp.Or(err, twice) != nil {
		return cmp.Or(err, twice)
	}
	cells, used, alone := map[string]*Cell{}, map[*match]bool{}, 0
	for _, m := range news.matches {
		twin := seats[seat{describe(base.varying, m.axes), m.seed}]
		if twin == nil {
			alone++
			continue
		}
		used[twin] = true
		name := describe(r.Axes, m.axes)
		if cells[name] == nil {
			cells[name] = r.newCell(name, m)
		}
		r.add(cells[name], twin, m)
	}
	if len(cells) == 0 {
		return noPairs(base, news)
	}
	if unused := len(base.matches) - len(used); unused+alone > 0 {
		r.warnf("%d matches of %s and %d of %s have no partner with the same seed and settings, and are left out", unused, base.path, alone, news.path)
	}
	paired := map[string]bool{}
	for m := range used {
		paired[describe(base.varying, m.axes)] = true
	}
	for _, m := range base.matches {
		if name := describe(base.varying, m.axes); !paired[name] {
			paired[name], r.dropped = true, append(r.dropped, m)
		}
	}
	for _, cell := range r.Cells {
		cell.finish()
	}
	return nil
}

func noPairs(base, news *side) error {
	seeds := map[uint64]bool{}
	for _, m := range base.matches {
		seeds[m.seed] = true
	}
	if !slices.ContainsFunc(news.matches, func(m *match) bool { return seeds[m.seed] }) {
		return fmt.Errorf("%s and %s have no seed in common: play both on the same seeds", base.path, news.path)
	}
	return fmt.Errorf("%s varies %s, and no match of %s has the same values: give both the same axes, or name the one with fewer first",
		base.path, strings.Join(base.varying, " and "), news.path)
}

func (r *Result) newCell(name string, m *match) *Cell {
	cell := &Cell{Axes: map[string]string{}, name: name, base: figure.NewFold(figure.All()), news: figure.NewFold(figure.All())}
	for _, axis := range r.Axes {
		cell.Axes[axis] = m.axes[axis]
	}
	r.Cells = append(r.Cells, cell)
	return cell
}

// add keeps both means to the same seeds, so that their difference is the change.
func (r *Result) add(cell *Cell, before, after *match) {
	base, news := &before.summary, &after.summary
	if before.players != after.players {
		r.warnf("matches of %d players are compared with matches of %d", after.players, before.players)
	}
	baseDone, newDone := cell.Base.Count(base), cell.New.Count(news)
	if baseDone && (after.lost > before.lost || news.Outcome != base.Outcome && news.Outcome != telemetry.Completed) {
		cell.Broken++
	}
	if !baseDone || !newDone {
		return
	}
	cell.Pairs++
	cell.base.Add(base, nil)
	cell.news.Add(news, base)
	if base.Frames != news.Frames {
		cell.uneven = true
		r.warnf("the two sides' matches differ in length, so compare rates such as stalls_per_minute, and not counts")
	}
	if base.Rules() != news.Rules() {
		r.warnf("two releases worked out the figures: the older lacks some, and leaves an outage at a match's end out of fps and loss_pct")
	}
}

func (c *Cell) finish() {
	base, news := c.base.Means(), c.news.Means()
	c.Figures, c.base, c.news = map[string]Difference{}, nil, nil
	for _, name := range figure.Names() {
		d := Difference{Base: base[name].Worse, New: news[name].Worse, Change: news[name].Change}
		for i, before := range base[name].Peers {
			if after := news[name].Peers; i < len(after) && before.N > 0 && after[i].N > 0 {
				d.PeerChanges = append(d.PeerChanges, after[i].Mean-before.Mean)
			}
		}
		if d.Base.N+d.New.N > 0 {
			c.Figures[name] = d
		}
	}
}

func (r *Result) warnf(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(r.Warnings, warning) {
		r.Warnings = append(r.Warnings, warning)
	}
}
