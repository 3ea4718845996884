package linklog

import (
	"fmt"
	"time"

	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Summary is what `link --json` prints. A figure with nothing to measure is null.
type Summary struct {
	Format    int               `json:"format"`
	Outcome   telemetry.Outcome `json:"outcome"`
	Transport string            `json:"transport"`
	Profile   string            `json:"profile"`
	Seed      uint64            `json:"seed"`
	DurationS float64           `json:"duration_s"`

	// From1 goes to the server, and From2 back. They are over all clients.
	From1 Direction `json:"from1"`
	From2 Direction `json:"from2"`
	// ClientCount counts them all, and Clients has the first MaxListed.
	ClientCount int      `json:"client_count"`
	Clients     []Client `json:"clients"`

	Audit
	Warnings []string `json:"warnings"`
}

// MaxListed bounds the clients that have figures of their own.
const MaxListed = 1024

// Client is one client's link.
type Client struct {
	Client int       `json:"client"`
	From1  Direction `json:"from1"`
	From2  Direction `json:"from2"`
}

// Direction is what the packets that went one way met.
type Direction struct {
	Packets int64 `json:"packets"`
	Bytes   int64 `json:"bytes"`
	// Sent counts those that left, without the copies.
	Sent int64 `json:"sent"`

	Lost            int64 `json:"lost"`
	QueueFull       int64 `json:"queue_full"`
	Corrupted       int64 `json:"corrupted"`
	Duplicated      int64 `json:"duplicated"`
	Reordered       int64 `json:"reordered"`
	Retransmissions int64 `json:"retransmissions"`

	// LossPct and the bursts are of Lost and QueueFull: the link's drops, and not the proxy's own.
	LossPct      *float64 `json:"loss_pct"`
	Bursts       int64    `json:"bursts"`
	MeanBurst    *float64 `json:"mean_burst"`
	LongestBurst int64    `json:"longest_burst"`

	// The delays are as measured, lateness included.
	DelayMinMS *float64 `json:"delay_min_ms"`
	DelayP50MS *float64 `json:"delay_p50_ms"`
	DelayP95MS *float64 `json:"delay_p95_ms"`
	DelayP99MS *float64 `json:"delay_p99_ms"`
	DelayMaxMS *float64 `json:"delay_max_ms"`
}

// Audit is how well the proxy kept to its plan.
type Audit struct {
	// Trusted is false if it was too late, or dropped packets itself.
	Trusted       bool     `json:"trusted"`
	LatenessP50MS *float64 `json:"lateness_p50_ms"`
	LatenessP99MS *float64 `json:"lateness_p99_ms"`
	LatenessMaxMS *float64 `json:"lateness_max_ms"`
	// OnTimePct is the share of packets that left within OnTime of the plan.
	OnTimePct *float64 `json:"on_time_pct"`

	// OwnDrops is the sum of the next three.
	OwnDrops   int64 `json:"own_drops"`
	Overflow   int64 `json:"overflow"`
	Overload   int64 `json:"overload"`
	SendFailed int64 `json:"send_failed"`

	Unsent      int64 `json:"unsent"`
	Refused     int64 `json:"refused"`
	Unreachable int64 `json:"unreachable"`
	WindowFull  int64 `json:"window_full"`
}

const (
	// OnTime is the lateness that a quiet host keeps within.
	OnTime = 500 * time.Microsecond
	// A result is not trusted if over one packet in a hundred is later than
	// tooLate, or any is later than frozen, which a game would take for a spike.
	tooLate = time.Millisecond
	frozen  = 50 * time.Millisecond
)

// Doubts say why the result is not to be trusted, if it is not.
func (a Audit) Doubts() (doubts []string) {
	const busy = "the host is too busy for this result to be trusted: %s. Close other programs, send less, or raise the link's priority"
	switch {
	case a.LatenessP99MS == nil:
	case *a.LatenessP99MS > *milliseconds(tooLate):
		doubts = append(doubts, fmt.Sprintf(busy, fmt.Sprintf("1%% of the packets left %.1f ms late or more", *a.LatenessP99MS)))
	case *a.LatenessMaxMS > *milliseconds(frozen):
		doubts = append(doubts, fmt.Sprintf(busy, fmt.Sprintf("the link once stood still for %.0f ms", *a.LatenessMaxMS)))
	}
	if a.Overflow > 0 {
		doubts = append(doubts, fmt.Sprintf(busy, fmt.Sprintf("the system dropped %d packets before the link could read them, which loss_pct leaves out", a.Overflow)))
	}
	if a.Overload > 0 {
		doubts = append(doubts, fmt.Sprintf("the link held all that it can, and dropped %d packets that loss_pct leaves out: send less, or shorten the delay", a.Overload))
	}
	if a.SendFailed > 0 {
		doubts = append(doubts, fmt.Sprintf("the system would not send %d packets, which loss_pct leaves out: check the route and the firewall", a.SendFailed))
	}
	return doubts
}

// remarks are the warnings about the traffic that leave the figures true.
func (s *Summary) remarks() (remarks []string) {
	remark := func(applies bool, format string, args ...any) {
		if applies {
			remarks = append(remarks, fmt.Sprintf(format, args...))
		}
	}
	unit, other := "packets", "give --tcp if it uses TCP"
	if s.Transport == TCP {
		unit, other = "connections", "leave out --tcp if it uses UDP"
	}
	remark(s.ClientCount == 0 && s.Unreachable == 0, "no packet came: point the client at the address of --listen, and %s", other)
	remark(s.Unreachable > 0, "nothing took %d %s at the address of --to: start the server first, and %s", s.Unreachable, unit, other)
	remark(s.Refused > 0, "%d %s of clients past the limit were refused: raise --max-clients", s.Refused, unit)
	remark(s.WindowFull > 0, "%d of the streams filled the link's window: the delays leave out how long their data waited to get in", s.WindowFull)
	remark(s.Transport == UDP && s.From1.Corrupted+s.From2.Corrupted > 0, "%d corrupted packets reached the programs, though on a real network "+
		"UDP's checksum would drop nearly all of them: use loss in place of corrupt to see that", s.From1.Corrupted+s.From2.Corrupted)
	remark(100*s.Unsent > s.From1.Packets+s.From2.Packets, "%d packets were still held when the link or their connection ended, and the delays leave them out", s.Unsent)
	return remarks
}
