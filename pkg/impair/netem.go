package impair

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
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

// netemKeywords are in the order in which tc tries a shortened one.
var netemKeywords = strings.Fields("limit latency delay loss drop seed ecn reorder corrupt gap duplicate distribution rate slot")

// ParseNetem reads the options of tc netem, such as "delay 40ms 20ms loss 2%",
// with the kernel's meaning, as the conditions of each direction. It refuses by
// name an option that it does not model. A whole tc command is accepted too, and
// so is what tc qdisc show prints.
func ParseNetem(options string) (Profile, error) {
	p, _, err := ParseNetemWithNotes(options)
	return p, err
}

// ParseNetemWithNotes is ParseNetem, and also says what it had to assume or leave out.
func ParseNetemWithNotes(text string) (Profile, []string, error) {
	words, notes, err := netemOptions(text)
	if err != nil {
		return Profile{}, nil, fmt.Errorf("netem: %w", err)
	}
	n := netem{words: words, notes: notes}
	for n.err == nil && len(n.words) > 0 {
		n.option = spelledOut(n.take())
		n.readOption()
	}
	p := Symmetric(n.Conditions)
	p.Name, p.Description = "netem", "tc netem "+strings.Join(words, " ")
	p.LinuxRules = n.needsLinuxRules()
	err = cmp.Or(
		n.err,
		forbid(len(words) == 0, `no options: give some, such as "delay 40ms 20ms loss 2%"`),
		forbid(n.Reorder != 0 && n.Delay == 0, "reorder needs a delay for packets to skip"),
		forbid(n.ReorderGap != 0 && n.Reorder == 0, "gap needs reorder"),
		forbid(n.Distribution != Uniform && (n.Delay == 0 || n.Jitter == 0), "distribution needs a delay and a jitter"),
		p.Validate(),
	)
	if err != nil {
		return Profile{}, nil, fmt.Errorf("netem: %w", err)
	}
	return p, n.notes, nil
}

// spelledOut completes a keyword. tc needs only one letter, but a stray unit is
// likelier than one so short.
func spelledOut(word string) string {
	const shortest = len("dup")
	at := slices.IndexFunc(netemKeywords, func(keyword string) bool { return strings.HasPrefix(keyword, word) })
	if at < 0 || len(word) < shortest {
		return word
	}
	return netemKeywords[at]
}

// netem is a parse in progress. It keeps the first error.
type netem struct {
	Conditions
	option string
	words  []string
	notes  []string
	err    error
}

func (n *netem) fail(err error) { n.err = cmp.Or(n.err, err) }

func (n *netem) readOption() {
	switch n.option {
	case "delay", "latency":
		n.Delay = Duration(n.need(tcTimes, "a time, such as 40ms"))
		n.Jitter = Duration(n.maybe(tcTimes, "a time, such as 20ms", 0))
		n.JitterCorrelation = n.maybeChance(0)
	case "distribution":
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
		n.Overhead = ethernetBytes + n.after("packetoverhead").maybe(tcCounts, "a number of bytes", 0)
		n.fail(forbid(n.after("cellsize").after("celloverhead").numberNext(), "the cell size of rate is not modelled: leave it out"))
	case "slot", "ecn":
		n.fail(fmt.Errorf("%q is not modelled: snesbench models %s", n.option, netemWords))
	case "seed":
		_, err := strconv.ParseUint(n.take(), 10, 64)
		n.fail(forbid(err != nil, "seed needs a whole number"))
		n.notes = append(n.notes, "netem's seed is left out, since the draws are not the kernel's own: --seed fixes the link")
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
		n.BadEnter = n.after("p").needChance()
		n.BadLeave = n.after("r").maybeChance(Always - n.BadEnter)
		n.BadSurvival = Always - n.after("1-h").maybeChance(Always)
		n.Loss = n.after("1-k").maybeChance(0)
	case "state":
		n.BadEnter = n.after("p13").needChance()
		n.BadLeave = n.after("p31").maybeChance(Always - n.BadEnter)
		// Only p32 and p14 lead to the other two states.
		p32 := n.after("p32").maybeChance(0)
		n.after("p23").maybeChance(0)
		p14 := n.after("p14").maybeChance(0)
		n.fail(forbid(p32 != 0 || p14 != 0, `"loss state" with more than two states is not modelled: use "loss gemodel"`))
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

// after passes over the label that tc prints before a number, if it is next.
func (n *netem) after(label string) *netem {
	if len(n.words) > 0 && n.words[0] == label {
		n.take()
	}
	return n
}

func (n *netem) numberNext() bool { return isNumberAt(n.words, 0) }

func isNumberAt(words []string, at int) bool {
	return at < len(words) && strings.ContainsAny(words[at][:1], "0123456789.-+")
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
