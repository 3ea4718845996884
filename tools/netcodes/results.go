package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// The recipes' names for the netcodes.
const (
	ours     = "ours"
	improved = "ours+"
	ggrs     = "GGRS"
	fortress = "Fortress"
	// tuned is Fortress with the preset of its guide that recovers soonest.
	tuned = "Fortress, competitive"
)

// outageLink stands for the link of the recipe that has none but outages.
const outageLink = ""

type match struct {
	peers  []telemetry.PeerSummary
	outage time.Duration
}

type cell struct{ link, netcode string }

// results holds each cell's matches by seed.
type results struct {
	// links have rows in the main tables, and delays in one of their own.
	links, delays []string
	versions      []string
	matches       map[cell]map[uint64]match
}

func (r *results) add(run *store.Run) (err error) {
	c, m := cell{outageLink, run.Axes["netcode"]}, match{peers: run.Peers}
	outage, delay := run.Axes["outage"], run.Axes["delay"]
	if outage == "" { // a recipe of one link has no such axis
		c.link = cmp.Or(delay, run.Axes["link"], run.Profile)
	}
	if run.Outcome != telemetry.Completed { // means over the others would flatter the netcode
		return fmt.Errorf("%s on %s, seed %d: %s: %s", c.netcode, c.link, run.Seed, run.Outcome, run.Reason)
	}
	switch {
	case outage != "":
		if m.outage, err = time.ParseDuration(outage); err != nil {
			return fmt.Errorf("%s's outage is not named by its length: %w", run.ID, err)
		}
	case delay != "":
		r.delays = appendNew(r.delays, c.link)
	default:
		r.links = appendNew(r.links, c.link)
	}
	if c.netcode == ggrs || c.netcode == fortress {
		r.versions = appendNew(r.versions, run.Protocol)
	}
	if r.matches == nil {
		r.matches = map[cell]map[uint64]match{}
	}
	if r.matches[c] == nil {
		r.matches[c] = map[uint64]match{}
	}
	r.matches[c][run.Seed] = m
	return nil
}

func appendNew(list []string, item string) []string {
	if slices.Contains(list, item) {
		return list
	}
	return append(list, item)
}

// check refuses cells that are not of the same seeds, as in a sweep that has not finished.
func (r *results) check() error {
	for c, matches := range r.matches {
		if want := len(r.matches[cell{c.link, ours}]); len(matches) != want {
			return fmt.Errorf("%s has %d matches on %q, and ours has %d", c.netcode, len(matches), c.link, want)
		}
	}
	return nil
}

// measure is a number of a match, of which less is better.
type measure struct {
	decimals int
	of       func(match) float64
}

// both averages over the two players.
func both(decimals int, of func(*telemetry.PeerSummary) float64) measure {
	return measure{decimals, func(m match) float64 { return (of(&m.peers[0]) + of(&m.peers[1])) / 2 }}
}

// worse takes the player who did worse.
func worse(decimals int, of func(*telemetry.PeerSummary) float64) measure {
	return measure{decimals, func(m match) float64 { return max(of(&m.peers[0]), of(&m.peers[1])) }}
}

// text is a cell's mean and interval. It is bold where it beats ours and in italics
// where ours beats it, if the interval of the differences, seed by seed, excludes zero.
func (r *results) text(c cell, m measure) string {
	var values, changes figure.Sample
	for _, seed := range slices.Sorted(maps.Keys(r.matches[c])) {
		value := m.of(r.matches[c][seed])
		values.Add(value)
		if base, played := r.matches[cell{c.link, ours}][seed]; played {
			changes.Add(value - m.of(base))
		}
	}
	text, change := values.Estimate().Format(m.decimals), changes.Estimate()
	if e := values.Estimate(); e.Same && e.Mean == 0 {
		text = "0"
	}
	switch differs := change.ExcludesZero() || change.Same && change.Mean != 0; {
	case differs && change.Mean < 0:
		return "**" + text + "**"
	case differs:
		return "*" + text + "*"
	}
	return text
}
