package impair

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// The units of tc, where a bare time is microseconds, a bare chance is a
// percentage, a bare rate is bits a second, and "bps" is bytes.
var (
	tcTimes = map[string]int64{
		"s": 1e9, "sec": 1e9, "secs": 1e9, "ms": 1e6, "msec": 1e6, "msecs": 1e6,
		"": 1e3, "us": 1e3, "usec": 1e3, "usecs": 1e3, "ns": 1, "nsec": 1, "nsecs": 1,
	}
	tcChances = map[string]int64{"": int64(Percent), "%": int64(Percent)}
	tcCounts  = map[string]int64{"": 1}
	tcRates   = map[string]int64{
		"": 1, "bit": 1, "kbit": 1e3, "mbit": 1e6, "gbit": 1e9, "tbit": 1e12,
		"kibit": 1 << 10, "mibit": 1 << 20, "gibit": 1 << 30,
		"bps": 8, "kbps": 8e3, "mbps": 8e6, "gbps": 8e9,
		"kibps": 8 << 10, "mibps": 8 << 20, "gibps": 8 << 30,
	}
)

const (
	ethernetBytes = 14 // the kernel counts this header against a rate
	netemWords    = "delay, distribution, loss, duplicate, corrupt, reorder, gap, rate and limit"
)

// ParseNetem reads the options of tc netem, such as "delay 40ms 20ms loss 2%",
// with the kernel's meaning, as the conditions of each direction. It refuses by
// name an option that it does not model. A whole tc command is accepted too.
func ParseNetem(options string) (Profile, error) {
	words := strings.Fields(strings.ToLower(options))
	words = words[slices.Index(words, "netem")+1:]
	n := netem{words: words}
	for n.err == nil && len(n.words) > 0 {
		n.option, n.words = n.words[0], n.words[1:]
		n.readOption()
	}
	p := Symmetric(n.Conditions)
	p.Name, p.Description = "netem", "tc netem "+strings.Join(words, " ")
	err := cmp.Or(
		n.err,
		forbid(len(words) == 0, `no options: give some, such as "delay 40ms 20ms loss 2%"`),
		forbid(n.Reorder != 0 && n.Delay == 0, "reorder needs a delay for packets to skip"),
		forbid(n.ReorderGap != 0 && n.Reorder == 0, "gap needs reorder"),
		forbid(n.Distribution != Uniform && (n.Delay == 0 || n.Jitter == 0), "distribution needs a delay and a jitter"),
		p.Validate(),
	)
	if err != nil {
		return Profile{}, fmt.Errorf("netem: %w", err)
	}
	return p, nil
}

// netem is a parse in progress. It keeps the first error.
type netem struct {
	Conditions
	option string
	words  []string
	err    error
}

func (n *netem) fail(err error) { n.err = cmp.Or(n.err, err) }

func (n *netem) readOption() {
	switch n.option {
	case "delay", "latency":
		n.Delay = Duration(n.need(tcTimes, "a time, such as 40ms"))
		n.Jitter = Duration(n.maybe(tcTimes, "a time, such as 20ms", 0))
		n.JitterCorrelation = n.maybeChance(0)
	case "distribution", "dist":
		n.fail(n.Distribution.UnmarshalText([]byte(n.take())))
	case "loss", "drop":
		n.readLoss()
	case "duplicate":
		n.Duplicate, n.DuplicateCorrelation = n.needChance(), n.maybeChance(0)
	case "corrupt":
		n.Corrupt, n.CorruptCorrelation = n.needChance(), n.maybeChance(0)
	case "reorder":
		n.Reorder, n.ReorderCorrelation = n.needChance(), n.maybeChance(0)
	case "gap":
		n.ReorderGap = n.need(tcCounts, "a number of packets")
	case "limit":
		n.Queue = n.need(tcCounts, "a number of packets")
		n.fail(within("limit", n.Queue, 1, maxCount))
	case "rate":
		n.Rate = BitRate(n.need(tcRates, "a rate, such as 256kbit"))
		n.Overhead = ethernetBytes + n.maybe(tcCounts, "a number of bytes", 0)
		n.fail(forbid(n.numberNext(), "the cell size of rate is not modelled: leave it out"))
	case "slot", "ecn":
		n.fail(fmt.Errorf("%q is not modelled: snesbench models %s", n.option, netemWords))
	case "seed":
		n.fail(errors.New(`"seed" is not modelled: the seed of the run fixes the link`))
	default:
		n.fail(fmt.Errorf("unexpected word %q: snesbench models %s, and a unit follows its number without a space", n.option, netemWords))
	}
}

func (n *netem) readLoss() {
	model := "random"
	if !n.numberNext() && len(n.words) > 0 {
		model = n.take()
	}
	n.Loss, n.LossCorrelation, n.BadEnter, n.BadLeave, n.BadSurvival = 0, 0, 0, 0, 0
	switch model {
	case "random":
		n.Loss, n.LossCorrelation = n.needChance(), n.maybeChance(0)
	case "gemodel":
		n.BadEnter = n.needChance()
		n.BadLeave = n.maybeChance(Always - n.BadEnter)
		n.BadSurvival = Always - n.maybeChance(Always)
		n.Loss = n.maybeChance(0)
	case "state":
		n.BadEnter = n.needChance()
		n.BadLeave = n.maybeChance(Always - n.BadEnter)
		n.fail(forbid(n.numberNext(), `"loss state" with more than two states is not modelled: use "loss gemodel"`))
	default:
		n.fail(fmt.Errorf("loss needs a percentage, or random, gemodel or state, not %q", model))
	}
}

func (n *netem) take() string {
	if len(n.words) == 0 {
		return ""
	}
	word := n.words[0]
	n.words = n.words[1:]
	return word
}

func (n *netem) numberNext() bool {
	return len(n.words) > 0 && strings.ContainsAny(n.words[0][:1], "0123456789.-+")
}

func (n *netem) need(units map[string]int64, what string) int64 {
	word := n.take()
	value, ok := parseQuantity(word, units)
	if word == "" {
		n.fail(fmt.Errorf("%s needs %s", n.option, what))
	} else if !ok {
		n.fail(fmt.Errorf("%s needs %s, not %q", n.option, what, word))
	}
	return value
}

func (n *netem) maybe(units map[string]int64, what string, otherwise int64) int64 {
	if !n.numberNext() {
		return otherwise
	}
	return n.need(units, what)
}

func (n *netem) needChance() Chance { return Chance(n.need(tcChances, "a percentage, such as 2%")) }

func (n *netem) maybeChance(otherwise Chance) Chance {
	if !n.numberNext() {
		return otherwise
	}
	return n.needChance()
}
