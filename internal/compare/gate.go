package compare

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/figure"
)

// Condition is a mean change that is too much, as in "stalls_per_minute>+2".
type Condition struct {
	// fails allows the changes that fail.
	fails figure.Requirement
	// relative makes the bound a percentage of the base.
	relative bool
	text     string
}

var conditionSyntax = regexp.MustCompile(`^(.*[<>≤≥≠]=?|.*=)\s*([+-]?)\s*([\d.]+)\s*(\S*)\s*$`)

// ParseCondition reads a figure, a comparison and a change with its sign. The
// change may be a percentage of the base, unless the figure is one itself.
func ParseCondition(text string) (Condition, error) {
	parts := conditionSyntax.FindStringSubmatch(text)
	if parts == nil {
		return Condition{}, errors.New("write a figure, a comparison and a change with its sign, in quotes for the shell, as in 'stalls_per_minute>+2'")
	}
	comparison, sign, number, unit := parts[1], parts[2], parts[3], parts[4]
	fails, err := figure.ParseRequirement(comparison + number)
	c := Condition{fails: fails, relative: unit == "%" && fails.Figure.Unit != "%", text: strings.Join(strings.Fields(text), "")}
	if err == nil && !c.relative {
		_, err = figure.ParseRequirement(comparison + number + unit)
	}
	switch {
	case err != nil:
		return c, err
	case sign == "" && fails.Bound != 0:
		return c, fmt.Errorf("the number is a change from the base, so give it a sign: +%s or -%[1]s", number)
	case sign == "-":
		c.fails.Bound = -fails.Bound
	}
	return c, nil
}

func (c Condition) String() string { return c.text }

// Figure is the one that the condition is about.
func (c Condition) Figure() figure.Figure { return c.fails.Figure }

// Failure is a reason for the gate to fail.
type Failure struct {
	Axes map[string]string `json:"axes"`
	// Condition is empty for a failure that is of no one condition.
	Condition string `json:"condition,omitempty"`
	Reason    string `json:"reason"`
}

func (r *Result) judge(conditions []Condition) {
	for _, c := range conditions {
		r.Conditions = append(r.Conditions, c.text)
		if caveat := c.Figure().Caveat(); caveat != "" {
			r.warnf("%s %s", c, caveat)
		}
	}
	for _, m := range r.dropped {
		if conditions != nil {
			r.Failures = append(r.Failures, Failure{Axes: m.axes, Reason: describe(r.Axes, m.axes) + ": cannot be checked, since only the base has this setting"})
		}
	}
	undecided := map[string]int{}
	for _, cell := range r.Cells {
		fail := func(condition, format string, args ...any) {
			reason := strings.TrimPrefix(cell.name+": "+fmt.Sprintf(format, args...), ": ")
			r.Failures = append(r.Failures, Failure{cell.Axes, condition, reason})
		}
		// The means would hide these, being over the matches that survived.
		if cell.Broken > 0 && conditions != nil {
			fail("", "%d of %d matches no longer complete, for some peer or for all", cell.Broken, cell.Base.Completed())
		}
		for _, c := range conditions {
			f, d := c.Figure(), cell.Figures[c.Figure().Name]
			fails := c.fails
			if c.relative {
				const percent = 100
				fails.Bound *= math.Abs(d.Base.Mean) / percent
			}
			change := d.Change
			switch {
			case cell.Pairs == 0:
				fail(c.text, "%s cannot be checked: no seed completed on both sides", c)
			case change.N < cell.Pairs:
				fail(c.text, "%s cannot be checked: %s was not measured on both sides in %d of %d pairs", c, f.Name, cell.Pairs-change.N, cell.Pairs)
			case cell.uneven && f.Grows():
				fail(c.text, "%s cannot be checked: %s is a total, and the matches differ in length", c, f.Name)
			case fails.Allows(change.Mean):
				fail(c.text, "%s changed by %s, which is %s", f.Name, strings.TrimRight(change.FormatChange(f.MeanDecimals()), "* "), strings.TrimPrefix(c.text, f.Name))
			case slices.ContainsFunc([]float64{change.Mean - change.Margin, change.Mean + change.Margin}, fails.Allows):
				undecided[c.text]++
			case slices.ContainsFunc(d.PeerChanges, fails.Allows):
				r.warnf("the worse peer stays clear of %s, but another peer's own mean does not: see peer_changes in the JSON", c)
			}
		}
	}
	for _, c := range conditions {
		if count := undecided[c.text]; count > 0 {
			r.warnf("the mean stays clear of %s, but in %d of %d settings its interval does not: play more seeds to be sure", c, count, len(r.Cells))
		}
	}
	r.Passed = r.Failures == nil
}
