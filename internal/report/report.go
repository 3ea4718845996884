// Package report draws runs and sweeps as one HTML page. The charts are inline
// SVG, so the page has no script and asks the network for nothing.
package report

import (
	"context"
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"slices"

	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// A page stays small enough to open. It says what it leaves out.
const (
	maxDrawnRuns = 24
	maxTableRows = 1000
)

// The template is parsed on use, to keep it out of the program's start.
var (
	//go:embed page.html
	pageTemplate string
	//go:embed page.css
	pageStyle string
)

type page struct {
	Title    string
	Style    template.CSS
	Version  string
	Warnings []string
	Sections []section
}

// section is a run, a sweep, or several runs side by side.
type section struct {
	ID, Kind, Title, Lead string
	Facts                 []fact
	Verdict               verdict
	Tiles                 []fact
	Blocks                []block
}

type fact struct{ Label, Value, Detail string }

// mood colours a verdict.
type mood string

const (
	good mood = "good"
	fair mood = "fair"
	bad  mood = "bad"
)

type verdict struct {
	Mood     mood
	Headline string
	Lines    []string
}

// block is a heading and what stands under it.
type block struct {
	Title, Note string
	Scales      []scaleKey
	Panels      []panel
}

// scaleKey explains the colours of a figure's heat maps.
type scaleKey struct{ Class, Title, Low, High string }

// panel is charts, a table or both. One with a Title can be folded away.
type panel struct {
	Title, Hint string
	Open        bool
	Legend      []key
	Charts      []*chart
	Table       *table
}

// withContent leaves out the panels that have nothing to show, and then the blocks.
func withContent(blocks []block) []block {
	for i := range blocks {
		blocks[i].Panels = slices.DeleteFunc(blocks[i].Panels, func(p panel) bool { return len(p.Charts) == 0 && p.Table == nil })
	}
	return slices.DeleteFunc(blocks, func(b block) bool { return len(b.Panels) == 0 })
}

type table struct {
	// Words is how many columns, from the left, are text.
	Words int
	Head  []string
	Rows  [][]string
	// More counts the rows left out.
	More int
}

func (t *table) add(row []string) {
	if len(t.Rows) < maxTableRows {
		t.Rows = append(t.Rows, row)
	} else {
		t.More++
	}
}

// write draws the set. An empty title means one made from its contents.
func write(ctx context.Context, out io.Writer, set *store.Set, title string) error {
	p := page{Title: title, Style: template.CSS(pageStyle), Version: telemetry.ThisBuild().Version, Warnings: set.Warnings}
	var matches []*store.Run
	for _, source := range set.Sources {
		if source.Sweep != nil {
			s, err := sweepSection(ctx, source)
			if err != nil {
				return err
			}
			p.Sections = append(p.Sections, s)
		} else if err := source.Each(ctx, func(run *store.Run) error { matches = append(matches, run); return nil }); err != nil {
			return err
		}
	}
	if len(matches) > 1 {
		p.Sections = append(p.Sections, overviewSection(matches))
	}
	for _, run := range matches[:min(len(matches), maxDrawnRuns)] {
		s, err := runSection(ctx, run)
		if err != nil {
			return err
		}
		p.Sections = append(p.Sections, s)
	}
	links, err := linkSections(ctx, set.Links)
	if err != nil {
		return err
	}
	p.Sections = append(p.Sections, links...)
	for i := range p.Sections {
		p.Sections[i].ID, p.Sections[i].Blocks = fmt.Sprint("part", i+1), withContent(p.Sections[i].Blocks)
	}
	if p.Title == "" && len(p.Sections) > 0 {
		p.Title = p.Sections[0].Title
	}
	layout, err := template.New("page").Parse(pageTemplate)
	if err != nil {
		return err
	}
	return layout.Execute(out, p)
}

// counted writes "1 run" or "2 runs".
func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
