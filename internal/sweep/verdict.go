package sweep

import (
	"errors"
	"fmt"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/store/sweepdir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

const maxFailuresListed = 5

// Verdict is how a folder's runs ended.
type Verdict struct {
	// Digest is sweepdir's digest of the whole folder.
	Digest    string `json:"digest"`
	Completed int    `json:"completed"`
	Timeouts  int    `json:"timeouts"`
	Desyncs   int    `json:"desyncs"`
	// LostPeers counts the completed runs that some peer did not finish.
	LostPeers int `json:"runs_with_lost_peers,omitempty"`

	Requirements []string `json:"requirements,omitempty"`
	// Failed counts the desyncs and the runs that breach a requirement, and
	// Failures lists the first few.
	Failed   int       `json:"failed"`
	Failures []Failure `json:"failures,omitempty"`
	// Warnings are the first few that the requirements and the runs gave.
	Warnings []string `json:"warnings,omitempty"`
}

// Failure is a run that makes the sweep fail.
type Failure struct {
	ID     string            `json:"id"`
	Index  int               `json:"index"`
	Axes   map[string]string `json:"axes"`
	Seed   uint64            `json:"seed"`
	Reason string            `json:"reason"`
}

// Judge holds every run to the requirements. A time-out is a result like any
// other, but where there are requirements it meets none.
func Judge(folder *sweepdir.Folder, requirements []figure.Requirement) (Verdict, error) {
	v := Verdict{Warnings: figure.Warnings(requirements)}
	for _, r := range requirements {
		v.Requirements = append(v.Requirements, r.String())
	}
	err := folder.EachRun(func(run *sweepdir.Run) error {
		v.Warnings = addWarnings(v.Warnings, run.Warnings)
		var failure error
		switch run.Outcome {
		case telemetry.Completed:
			if v.Completed++; run.LostPeers != nil {
				v.LostPeers++
			}
			failure = figure.Breaches(run.Judge(requirements))
		case telemetry.Desync:
			v.Desyncs++
		default:
			v.Timeouts++
		}
		if run.Outcome == telemetry.Desync || run.Outcome != telemetry.Completed && len(requirements) > 0 {
			failure = fmt.Errorf("%s: %s", run.Outcome, run.Reason)
		}
		if failure != nil {
			if v.Failed++; v.Failed <= maxFailuresListed {
				v.Failures = append(v.Failures, Failure{run.ID, run.Index, run.Axes, run.Seed, failure.Error()})
			}
		}
		return nil
	})
	digest, digestErr := folder.Digest()
	v.Digest = digest
	return v, errors.Join(err, digestErr)
}
