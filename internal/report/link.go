package report

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/internal/store/linklog"
)

// linkSections has one for each record of `snesbench link`, after a table of them all if there are several.
func linkSections(ctx context.Context, links []*store.Link) (sections []section, _ error) {
	all := &table{Words: 4, Head: []string{"link", "profile", "audit", "direction"}}
	all.Head = append(all.Head, linklog.LeadingLabels()...)
	doubted, unused := 0, 0
	for i, link := range links {
		header, summary, err := link.Read(ctx, nil)
		if err != nil {
			return nil, err
		}
		audit := "passed"
		if !summary.Trusted {
			audit, doubted = "failed", doubted+1
		} else if summary.OnTimePct == nil {
			audit, unused = "nothing passed on", unused+1
		}
		for way, d := range []*linklog.Direction{&summary.From1, &summary.From2} {
			all.add(append([]string{link.Name, profileName(header.Profile), audit, linklog.DirectionNames[way]}, d.LeadingCells()...))
		}
		if i < maxDrawnRuns {
			s, err := linkSection(ctx, link, header, &summary)
			if err != nil {
				return nil, err
			}
			sections = append(sections, s)
		}
	}
	if len(links) < 2 {
		return sections, nil
	}
	overview := section{Kind: "Overview", Title: counted(len(links), "link"), Blocks: []block{{Title: "Side by side", Panels: []panel{{Table: all}}}}}
	if overview.Verdict = (verdict{Mood: good, Headline: "Every link kept to its plan"}); doubted > 0 {
		overview.Verdict = verdict{Mood: bad, Headline: counted(doubted, "link") + " cannot be trusted"}
	} else if unused > 0 {
		overview.Verdict = verdict{Mood: fair, Headline: counted(unused, "link") + " passed nothing on"}
	}
	if len(links) > maxDrawnRuns {
		overview.Blocks[0].Note = fmt.Sprintf("Only the first %d have a part of their own below.", maxDrawnRuns)
	}
	return append([]section{overview}, sections...), nil
}

func linkSection(ctx context.Context, link *store.Link, header linklog.Header, summary *linklog.Summary) (section, error) {
	// A timeline's two peers are the two directions, and its round trips their delays or lateness.
	delays, lateness := newTimeline(summary.DurationS), newTimeline(summary.DurationS)
	_, _, err := link.Read(ctx, func(r *linklog.Record) error {
		if r.Type != linklog.TypePacket || r.Fate == linklog.Copy {
			return nil
		}
		if r.IsLoss() {
			delays.at(r.From, r.Time).lost++
		}
		if r.Sent() {
			delays.at(r.From, r.Time).addTime(r.Delay)
			lateness.at(r.From, r.Time).addTime(r.Late)
		}
		return nil
	})
	s := section{Kind: "Link between other programs", Title: link.Name, Lead: header.Profile.Description, Verdict: linkVerdict(summary), Facts: []fact{
		{Label: "link", Value: profileName(header.Profile)}, {Label: "transport", Value: strings.ToUpper(summary.Transport)},
		{Label: "clients", Value: fmt.Sprint(summary.ClientCount)}, {Label: "seed", Value: fmt.Sprint(summary.Seed)},
		{Label: "length", Value: fmt.Sprintf("%.1f s", summary.DurationS)},
	}}
	for way, d := range []*linklog.Direction{&summary.From1, &summary.From2} {
		for i, cell := range d.LeadingCells() {
			s.Tiles = append(s.Tiles, fact{Label: linklog.LeadingLabels()[i] + " " + linklog.DirectionNames[way], Value: cell})
		}
	}
	const directions, finestMS = 2, float64(time.Microsecond) / float64(time.Millisecond)
	lostNote := "packets that the link dropped"
	if summary.Transport == linklog.TCP {
		lostNote = "segments that had to be sent again"
	}
	s.Blocks = []block{
		delays.blockOf(panel{Legend: legendOf(linklog.DirectionNames...), Charts: drawable(
			delays.lines(&chart{Title: "Delay", Note: "ms, one way: the mean, with the most shaded"}, directions, finestMS, slice.roundTrips),
			delays.bars(&chart{Title: "Losses", Note: lostNote}, 1, func(s slice) float64 { return float64(s.lost) }),
			lateness.lines(&chart{Title: "Lateness", Note: "ms past the plan: the mean, with the most shaded"}, directions, finestMS, slice.roundTrips),
		)}),
		{Title: "Every figure", Panels: []panel{{Table: &table{Words: 1, Head: append([]string{"figure"}, linklog.DirectionNames...), Rows: summary.Rows()}}}},
	}
	if rows := summary.ClientRows(); len(summary.Clients) > 1 {
		clients := &table{Words: 2, Head: rows[0]}
		for _, row := range rows[1:] {
			clients.add(row)
		}
		s.Blocks[1].Panels = append(s.Blocks[1].Panels, panel{Title: "Each client's", Table: clients})
	}
	return s, err
}

func linkVerdict(summary *linklog.Summary) verdict {
	v := verdict{good, "The link kept to its plan", []string{"Audit: " + summary.Sentence() + "."}}
	switch {
	case !summary.Trusted:
		v.Mood, v.Headline = bad, "The link did not keep to its plan"
	case summary.ClientCount == 0:
		v.Mood, v.Headline = fair, "No packet came"
	case summary.OnTimePct == nil:
		v.Mood, v.Headline = fair, "No packet got through"
	case len(summary.Warnings) > 0:
		v.Mood = fair
	}
	for _, warning := range summary.Warnings {
		v.Lines = append(v.Lines, "Warning: "+warning)
	}
	return v
}
