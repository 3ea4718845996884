package verify

import (
	"fmt"
	"io"

	"github.com/snesbench/snesbench/internal/desync"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Verdict is how a check ended.
type Verdict string

// The verdicts.
const (
	Passed  Verdict = "passed"
	Failed  Verdict = "failed"
	Skipped Verdict = "skipped"
	// Warned is for a risk that does not make the game nondeterministic.
	Warned Verdict = "warned"
)

// Check is the result of one check.
type Check struct {
	Name    string  `json:"name"`
	Verdict Verdict `json:"verdict"`
	// Claim is what a pass means, or why the check was skipped.
	Claim       string              `json:"claim"`
	Divergences []Divergence        `json:"divergences,omitempty"`
	Explanation *desync.Explanation `json:"explanation,omitempty"`
	// Finding is set when a libretro core fails.
	Finding *Finding `json:"finding,omitempty"`
	// Diagnosis is set when a game that is another program fails, or its hash misses a field.
	Diagnosis *Diagnosis `json:"diagnosis,omitempty"`
}

// Report is the result of a job.
type Report struct {
	Passed        bool               `json:"passed"`
	Game          sim.Description    `json:"game"`
	Frames        int                `json:"frames"`
	FinalChecksum telemetry.Checksum `json:"final_checksum"`
	Checks        []Check            `json:"checks"`
	// Advice is for a libretro core.
	Advice *Advice `json:"advice,omitempty"`
	// Fingerprint is that of the plain run.
	Fingerprint *Fingerprint `json:"-"`
}

// Failures names the checks that failed.
func (r Report) Failures() (names []string) {
	for _, check := range r.Checks {
		if check.Verdict == Failed {
			names = append(names, check.Name)
		}
	}
	return names
}

// Write prints the check for a person.
func (c Check) Write(w io.Writer) {
	mark := map[Verdict]string{Passed: "ok", Failed: "FAIL", Skipped: "skip", Warned: "warn"}[c.Verdict]
	fmt.Fprintf(w, "%-4s  %-9s  %s\n", mark, c.Name, c.Claim)
	if c.Explanation != nil {
		fmt.Fprintln(w)
		c.Explanation.Write(w)
		fmt.Fprintln(w)
	}
}

// WriteConclusion prints what follows the checks.
func (r Report) WriteConclusion(w io.Writer) {
	fmt.Fprintf(w, "%s: %d frames, final checksum %s\n", r.Game, r.Frames, r.FinalChecksum)
	if r.Advice != nil {
		r.Advice.Write(w)
	}
}
