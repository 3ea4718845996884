package spec

import (
	"encoding/json"
	"fmt"
	"math"
	"time"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/pkg/impair"
)

// Costs are the times of a game's operations in microseconds, named as
// `bench --json` prints them.
type Costs struct {
	Frame       float64 `json:"frame_us"`
	SilentFrame float64 `json:"silent_frame_us"`
	Save        float64 `json:"save_us"`
	Load        float64 `json:"load_us"`
	Checksum    float64 `json:"checksum_us"`
}

const maxCostMicros = 10e6

// ReadCosts reads what `bench --json` printed. Only frame_us is required; a
// silent frame costs the same unless the file says otherwise.
func ReadCosts(path string) (Costs, error) {
	text, err := files.ReadText(path, files.MiB)
	if err != nil {
		return Costs{}, err
	}
	missing := math.Inf(-1)
	costs := Costs{Frame: missing, SilentFrame: missing}
	if err := json.Unmarshal(text, &costs); err != nil {
		return Costs{}, fmt.Errorf("%s is not what `snesbench bench --json` prints: %w", path, err)
	}
	if costs.Frame == missing {
		return Costs{}, fmt.Errorf("%s has no frame_us: make it with `snesbench bench --json`", path)
	}
	if costs.SilentFrame == missing {
		costs.SilentFrame = costs.Frame
	}
	for _, cost := range []float64{costs.Frame, costs.SilentFrame, costs.Save, costs.Load, costs.Checksum} {
		if cost < 0 || cost > maxCostMicros {
			return Costs{}, fmt.Errorf("%s: a cost of %g µs is not from 0 to 10 s", path, cost)
		}
	}
	return costs, nil
}

// SetCosts charges a peer, numbered from 1, these costs, to the nearest nanosecond.
func (s *Spec) SetCosts(peer int, c Costs) {
	exact := func(micros float64) impair.Duration {
		return impair.Duration(math.Round(micros * float64(time.Microsecond)))
	}
	host := s.Computer(peer)
	host.FrameCost, host.SilentFrameCost = exact(c.Frame), exact(c.SilentFrame)
	host.SaveCost, host.LoadCost, host.ChecksumCost = exact(c.Save), exact(c.Load), exact(c.Checksum)
	s.setComputer(peer, host)
}
