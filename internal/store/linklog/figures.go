package linklog

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

// Figure is one figure of a Direction, as every table of them shows it.
type Figure struct {
	// Name is the field in JSON and the column in an export, and Label a table's heading.
	Name, Label string
	// Decimals is how many are shown. A figure with none is a count.
	Decimals int
	// Rare figures are shown only where they are not zero.
	Rare bool
	Of   func(*Direction) *float64
}

func count(name, label string, rare bool, of func(*Direction) int64) Figure {
	return Figure{name, label, 0, rare, func(d *Direction) *float64 { return new(float64(of(d))) }}
}

// Figures lists them all.
func Figures() []Figure {
	return []Figure{
		count("packets", "packets", false, func(d *Direction) int64 { return d.Packets }),
		count("bytes", "bytes", false, func(d *Direction) int64 { return d.Bytes }),
		count("sent", "passed on", false, func(d *Direction) int64 { return d.Sent }),
		{"delay_min_ms", "least delay (ms)", 2, false, func(d *Direction) *float64 { return d.DelayMinMS }},
		{"delay_p50_ms", "median delay (ms)", 2, false, func(d *Direction) *float64 { return d.DelayP50MS }},
		{"delay_p95_ms", "95% delay (ms)", 2, false, func(d *Direction) *float64 { return d.DelayP95MS }},
		{"delay_p99_ms", "99% delay (ms)", 2, false, func(d *Direction) *float64 { return d.DelayP99MS }},
		{"delay_max_ms", "longest delay (ms)", 2, false, func(d *Direction) *float64 { return d.DelayMaxMS }},
		{"loss_pct", "loss (%)", 2, false, func(d *Direction) *float64 { return d.LossPct }},
		count("lost", "lost", true, func(d *Direction) int64 { return d.Lost }),
		count("queue_full", "dropped by a full queue", true, func(d *Direction) int64 { return d.QueueFull }),
		count("bursts", "bursts of loss", false, func(d *Direction) int64 { return d.Bursts }),
		{"mean_burst", "mean burst (packets)", 2, true, func(d *Direction) *float64 { return d.MeanBurst }},
		count("longest_burst", "longest burst (packets)", true, func(d *Direction) int64 { return d.LongestBurst }),
		count("retransmissions", "retransmissions", true, func(d *Direction) int64 { return d.Retransmissions }),
		count("reordered", "reordered", true, func(d *Direction) int64 { return d.Reordered }),
		count("duplicated", "duplicated", true, func(d *Direction) int64 { return d.Duplicated }),
		count("corrupted", "corrupted", true, func(d *Direction) int64 { return d.Corrupted }),
	}
}

// Cell is the figure as text, or a dash if it was not measured.
func (f Figure) Cell(d *Direction) string {
	if value := f.Of(d); value != nil {
		return strconv.FormatFloat(*value, 'f', f.Decimals, 64)
	}
	return "-"
}

// DirectionNames are those of From1 and From2.
var DirectionNames = []string{"to the server", "from the server"}

// Rows has a label and a cell for each direction, for every figure worth showing.
func (s *Summary) Rows() (rows [][]string) {
	for _, f := range Figures() {
		occurs := func(d *Direction) bool { value := f.Of(d); return value != nil && *value != 0 }
		if !f.Rare || occurs(&s.From1) || occurs(&s.From2) {
			rows = append(rows, []string{f.Label, f.Cell(&s.From1), f.Cell(&s.From2)})
		}
	}
	return rows
}

func leading() []Figure {
	return slices.DeleteFunc(Figures(), func(f Figure) bool {
		return !slices.Contains([]string{"packets", "delay_p50_ms", "delay_p99_ms", "loss_pct"}, f.Name)
	})
}

// LeadingLabels are those of the figures that a short table shows.
func LeadingLabels() (labels []string) {
	for _, f := range leading() {
		labels = append(labels, f.Label)
	}
	return labels
}

// LeadingCells go under LeadingLabels.
func (d *Direction) LeadingCells() (cells []string) {
	for _, f := range leading() {
		cells = append(cells, f.Cell(d))
	}
	return cells
}

// ClientRows has a heading, and a row for each client and direction.
func (s *Summary) ClientRows() [][]string {
	rows := [][]string{append([]string{"client", "direction"}, LeadingLabels()...)}
	for _, c := range s.Clients {
		for i, d := range []*Direction{&c.From1, &c.From2} {
			rows = append(rows, append([]string{strconv.Itoa(c.Client), DirectionNames[i]}, d.LeadingCells()...))
		}
	}
	return rows
}

// Sentence says how the proxy kept to its plan.
func (a Audit) Sentence() string {
	if a.OnTimePct == nil {
		return fmt.Sprintf("no packet left, and the link dropped %d itself", a.OwnDrops)
	}
	return fmt.Sprintf("%.2f%% of packets left within %g ms of plan (median %.2f ms late, 99%% %.2f ms, worst %.2f ms), and the link dropped %d itself",
		math.Floor(*a.OnTimePct*100)/100, *milliseconds(OnTime), *a.LatenessP50MS, *a.LatenessP99MS, *a.LatenessMaxMS, a.OwnDrops)
}
