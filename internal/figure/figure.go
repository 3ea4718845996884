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
	// Visual figures exist only when pictures were compared.
	Visual bool
}

var all = []Figure{
	{Name: "frames_shown", Label: "frames shown", HigherIsBetter: true},
	{Name: "fps", Label: "effective frame rate", Unit: "fps", Decimals: 2, HigherIsBetter: true},
	{Name: "stalls", Label: "stalls"},
	{Name: "stalls_per_minute", Label: "stalls a minute", Decimals: 1},
	{Name: "longest_freeze_ms", Label: "longest freeze", Unit: "ms", Decimals: 1},
	{Name: "rollbacks", Label: "rollbacks"},
	{Name: "mean_rollback_depth", Label: "mean rollback depth", Unit: "frames", Decimals: 2},
	{Name: "max_rollback_depth", Label: "deepest rollback", Unit: "frames"},
	{Name: "resimulated_frames", Label: "re-simulated frames"},
	{Name: "resimulation_ratio", Label: "re-simulated per frame shown", Decimals: 3},
	{Name: "predicted_frames", Label: "frames shown on a guess"},
	{Name: "mean_prediction_depth", Label: "mean prediction depth", Unit: "frames", Decimals: 2},
	{Name: "accuracy_pct", Label: "accuracy, as Backstep counts it", Unit: "%", Decimals: 1, HigherIsBetter: true},
	{Name: "right_input_pct", Label: "frames shown with the right input", Unit: "%", Decimals: 1, HigherIsBetter: true},
	{Name: "input_delay", Label: "input delay at the end", Unit: "frames"},
	{Name: "input_lag_ms", Label: "input lag", Unit: "ms", Decimals: 1},
	{Name: "rtt_ms", Label: "round trip", Unit: "ms", Decimals: 1},
	{Name: "loss_pct", Label: "incoming loss", Unit: "%", Decimals: 1},
	{Name: "bandwidth_kbps", Label: "sent", Unit: "kbit/s", Decimals: 1},
	{Name: "cpu_pct", Label: "modelled CPU load", Unit: "%", Decimals: 1},
	{Name: "checksums_compared", Label: "checksums compared", HigherIsBetter: true},
	{Name: "packets_sent", Label: "packets sent"},
	{Name: "bytes_sent", Label: "bytes sent"},
	{Name: "packets_received", Label: "packets received", HigherIsBetter: true},
	{Name: "packets_lost", Label: "packets lost"},
	{Name: "packets_duplicate", Label: "duplicate packets"},
	{Name: "packets_rejected", Label: "packets rejected"},
	{Name: "saves", Label: "saves"},
	{Name: "loads", Label: "loads"},
	{Name: "busy_ns", Label: "modelled CPU time", Unit: "ns"},
	{Name: "wrong_frames", Label: "frames with wrong pixels", Visual: true},
	{Name: "wrong_frames_pct", Label: "share of frames with wrong pixels", Unit: "%", Decimals: 1, Visual: true},
	{Name: "mean_wrong_pixels_pct", Label: "mean wrong pixels in such a frame", Unit: "%", Decimals: 2, Visual: true},
	{Name: "max_wrong_pixels_pct", Label: "most wrong pixels in a frame", Unit: "%", Decimals: 2, Visual: true},
	{Name: "glitches", Label: "glitches", Visual: true},
	{Name: "mean_glitch_ms", Label: "mean glitch", Unit: "ms", Decimals: 1, Visual: true},
	{Name: "longest_glitch_ms", Label: "longest glitch", Unit: "ms", Decimals: 1, Visual: true},
}

// fields finds each JSON name in a PeerSummary.
var fields = func() map[string][]int {
	indexes := map[string][]int{}
	for _, field := range reflect.VisibleFields(reflect.TypeFor[telemetry.PeerSummary]()) {
		indexes[field.Tag.Get("json")] = field.Index
	}
	return indexes
}()

// All lists the figures in the order of the summary.
func All() []Figure { return slices.Clone(all) }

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

// Of is a peer's value. It is missing for a visual figure that was not measured.
func (f Figure) Of(peer *telemetry.PeerSummary) (value float64, ok bool) {
	field, err := reflect.ValueOf(peer).Elem().FieldByIndexErr(fields[f.Name])
	switch {
	case err != nil:
		return 0, false
	case field.CanInt():
		return float64(field.Int()), true
	}
	return field.Float(), true
}

// Worse is the value of the peer that did worse, and that peer's number, which
// is 0 if neither has the figure.
func (f Figure) Worse(summary telemetry.Summary) (value float64, peer int) {
	for i := range summary.Peers {
		v, ok := f.Of(&summary.Peers[i])
		if ok && (peer == 0 || v != value && v < value == f.HigherIsBetter) {
			value, peer = v, summary.Peers[i].Peer
		}
	}
	return value, peer
}

// Format writes a value for a table, without its unit.
func (f Figure) Format(value float64) string { return strconv.FormatFloat(value, 'f', f.Decimals, 64) }

// Heading is the label with the unit.
func (f Figure) Heading() string {
	if f.Unit == "" {
		return f.Label
	}
	return f.Label + " (" + f.Unit + ")"
}
