// Package figure lists the numbers of a peer's summary by name, for whatever
// gates, tabulates, averages or exports them.
package figure

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Figure is one number of telemetry.PeerSummary.
type Figure struct {
	// Name is its JSON field.
	Name  string
	Label string
	// Unit is empty for a count or a ratio.
	Unit string
	// Decimals is how many a table shows; 0 marks a whole number.
	Decimals int
	// HigherIsBetter says which peer is the worse one.
	HigherIsBetter bool
	// Among says which peers can be the worse one.
	Among Peers
	// Session figures exist only in a log of format 2.
	Session bool
	// Ahead figures exist only if some peer ran ahead.
	Ahead bool
	// Visual figures exist only when pictures were compared.
	Visual bool
	// Leading figures come first in a table.
	Leading bool
	// Meaning defines it in a sentence.
	Meaning string
	// lack is why telemetry may call it unmeasured.
	lack string
}

// Peers is a part of a match's peers.
type Peers int

const (
	// Players leaves out the spectators, whose stalls are nobody's play.
	Players Peers = iota
	// Stayers are the players that the host never dropped. It is for totals that an absence would lower.
	Stayers
	// Spectators alone have such a figure.
	Spectators
	// Everyone is for what befalls players and spectators alike.
	Everyone
)

// IsSpectator reports whether a peer only watched.
func IsSpectator(peer *telemetry.PeerSummary) bool {
	return peer.SessionFigures != nil && peer.Spectator
}

func (among Peers) has(peer *telemetry.PeerSummary) bool {
	switch {
	case peer.SessionFigures == nil || among == Everyone:
		return true
	case peer.Spectator:
		return among == Spectators
	}
	// One that left before its first frame has no frame rate, and not a bad one.
	return peer.Leaves == 0 || among == Players && peer.FramesShown > 0
}

// fields finds each JSON name in a PeerSummary.
var fields = func() map[string][]int {
	indexes := map[string][]int{}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[telemetry.PeerSummary]()) {
		indexes[field.Tag.Get("json")] = field.Index
	}
	return indexes
}()

// All lists the figures in the order of an export's columns.
func All() []Figure { return slices.Clone(all) }

// LeadingFirst lists them in the order of a table's rows.
func LeadingFirst() []Figure {
	return slices.Concat(
		slices.DeleteFunc(All(), func(f Figure) bool { return !f.Leading }),
		slices.DeleteFunc(All(), func(f Figure) bool { return f.Leading }))
}

// Names lists their names.
func Names() []string {
	names := make([]string, len(all))
	for i, f := range all {
		names[i] = f.Name
	}
	return names
}

// Named finds a figure, in any letter case and with hyphens for underscores.
func Named(name string) (Figure, error) {
	i := slices.Index(Names(), strings.ReplaceAll(strings.ToLower(name), "-", "_"))
	if i < 0 {
		return Figure{}, fmt.Errorf("unknown figure %q: use one of %s", name, strings.Join(Names(), ", "))
	}
	return all[i], nil
}

// Of is a peer's value. It is missing if it was not measured.
func (f Figure) Of(peer *telemetry.PeerSummary) (value float64, ok bool) {
	field, err := reflect.ValueOf(peer).Elem().FieldByIndexErr(fields[f.Name])
	switch {
	case err != nil || !peer.Measured(f.Name):
		return 0, false
	case f.Among == Spectators && (!peer.Spectator || peer.FramesShown == 0):
		return 0, false
	case field.CanInt():
		return float64(field.Int()), true
	}
	return field.Float(), true
}

// WhyMissing explains a figure that no peer of the summary has.
func (f Figure) WhyMissing(summary telemetry.Summary) string {
	switch {
	case f.Visual:
		return noPictures
	case f.Leading && summary.Rules() == telemetry.FirstRules:
		return tooOld
	case !slices.ContainsFunc(summary.Peers, func(p telemetry.PeerSummary) bool { return p.FramesShown > 0 }):
		return noFrames
	}
	return f.lack
}

// Worse is the value of the peer that did worse, and that peer's number, which
// is 0 if none has the figure. It looks only Among some peers, unless the summary
// is one peer's own.
func (f Figure) Worse(summary telemetry.Summary) (value float64, peer int) {
	for i := range summary.Peers {
		v, ok := f.Of(&summary.Peers[i])
		ok = ok && (len(summary.Peers) == 1 || f.Among.has(&summary.Peers[i]))
		if ok && (peer == 0 || v != value && v < value == f.HigherIsBetter) {
			value, peer = v, summary.Peers[i].Peer
		}
	}
	return value, peer
}

// Format writes a value for a table, without its unit.
func (f Figure) Format(value float64) string { return strconv.FormatFloat(value, 'f', f.Decimals, 64) }

// Cell is a peer's value for a table, or a dash if it is missing.
func (f Figure) Cell(peer *telemetry.PeerSummary) string {
	if value, ok := f.Of(peer); ok {
		return f.Format(value)
	}
	return "-"
}

// Heading is the label with the unit.
func (f Figure) Heading() string {
	if f.Unit == "" {
		return f.Label
	}
	return f.Label + " (" + f.Unit + ")"
}
