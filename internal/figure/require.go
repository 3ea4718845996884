package figure

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Requirement bounds one figure of the worse peer.
type Requirement struct {
	Figure   Figure
	Operator string // <, <=, >, >=, == or !=
	Bound    float64
}

var (
	syntax    = regexp.MustCompile(`^\s*([\w-]+)\s*(<=|>=|==|!=|<|>|=)\s*(\d+\.?\d*|\.\d+)\s*(\S*)\s*$`)
	spellings = strings.NewReplacer("≤", "<=", "≥", ">=", "≠", "!=")
)

// ParseRequirement reads a figure, a comparison and a number, which may have the figure's unit.
func ParseRequirement(text string) (Requirement, error) {
	parts := syntax.FindStringSubmatch(spellings.Replace(text))
	if parts == nil {
		return Requirement{}, errors.New("write a figure, a comparison and a number, in quotes for the shell, as in 'stalls<=5'")
	}
	f, err := Named(parts[1])
	if err != nil {
		return Requirement{}, err
	}
	if unit := parts[4]; unit != "" && !strings.EqualFold(unit, f.Unit) {
		return Requirement{}, fmt.Errorf("cannot read %q after the number: give %s as a plain number with a decimal point", unit, f.Heading())
	}
	r := Requirement{Figure: f, Operator: parts[2]}
	if r.Operator == "=" {
		r.Operator = "=="
	}
	r.Bound, err = strconv.ParseFloat(parts[3], 64)
	return r, err
}

// String is the form that ParseRequirement reads.
func (r Requirement) String() string { return r.Figure.Name + r.Operator + plain(r.Bound) }

func plain(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// Allows reports whether a value of the figure meets the requirement.
func (r Requirement) Allows(value float64) bool {
	switch {
	case value < r.Bound:
		return r.Operator == "<" || r.Operator == "<=" || r.Operator == "!="
	case value > r.Bound:
		return r.Operator == ">" || r.Operator == ">=" || r.Operator == "!="
	}
	return r.Operator == "<=" || r.Operator == ">=" || r.Operator == "=="
}

// Warnings names the requirements that judge less than they seem to.
func Warnings(requirements []Requirement) (warnings []string) {
	for _, r := range requirements {
		if caveat := r.Figure.Caveat(); caveat != "" {
			warnings = append(warnings, r.String()+" "+caveat)
		}
	}
	return warnings
}

// Caveat says how a gate on the figure judges less than it seems to, if it does.
func (f Figure) Caveat() string {
	switch f.Name {
	case "rtt_ms":
		return "judges only the last smoothed round trip: for the whole match, require rtt_p50_ms, rtt_p95_ms or rtt_p99_ms"
	case "rtt_p99_ms":
		return "judges an estimate from smoothed values, which can read half of the truth on a link with short spikes: " +
			"require rollback_depth_p99 or stalls_per_minute too"
	}
	return ""
}

// Verdict is one requirement held against one match.
type Verdict struct {
	Requirement string `json:"requirement"`
	Figure      string `json:"figure"`
	// Peer is the worse one, or 0 if the figure was not measured, which is a breach.
	Peer  int     `json:"peer"`
	Value float64 `json:"value"`
	Met   bool    `json:"met"`
	// Reason says why the figure was not measured.
	Reason string `json:"reason,omitempty"`
}

func (v Verdict) String() string {
	word := "not met"
	switch {
	case v.Peer == 0:
		return fmt.Sprintf("%s not met: %s was not measured, because %s", v.Requirement, v.Figure, cmp.Or(v.Reason, noPictures))
	case v.Met:
		word = "met"
	}
	return fmt.Sprintf("%s %s: %s is %s for peer %d", v.Requirement, word, v.Figure, plain(v.Value), v.Peer)
}

// Check gives a verdict on each requirement.
func Check(requirements []Requirement, summary telemetry.Summary) []Verdict {
	var verdicts []Verdict
	for _, r := range requirements {
		value, peer := r.Figure.Worse(summary)
		verdict := Verdict{Requirement: r.String(), Figure: r.Figure.Name, Peer: peer, Value: value, Met: peer != 0 && r.Allows(value)}
		if r.Figure.lack == noCosts && slices.ContainsFunc(summary.Peers, func(p telemetry.PeerSummary) bool { return !p.Measured(r.Figure.Name) }) {
			verdict.Peer, verdict.Value, verdict.Met = 0, 0, false // one peer's costs say nothing of another's
		}
		if verdict.Peer == 0 {
			verdict.Reason = r.Figure.WhyMissing(summary)
		}
		verdicts = append(verdicts, verdict)
	}
	return verdicts
}

// Breaches is an error that names each requirement not met, or nil.
func Breaches(verdicts []Verdict) error {
	var breaches []error
	for _, v := range verdicts {
		if !v.Met {
			breaches = append(breaches, errors.New(v.String()))
		}
	}
	return errors.Join(breaches...)
}
