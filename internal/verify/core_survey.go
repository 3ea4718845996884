package verify

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/snesbench/snesbench/internal/desync"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/libretro"
	"github.com/snesbench/snesbench/internal/sim/libretro/host"
)

// Past either limit, a list of ranges would be too long to type, and would
// hardly hold for another run.
const (
	maxRanges        = 32
	maxExcludedBytes = 4096
)

// surveyor plays a failed check beside the plain run, to get at their bytes.
type surveyor struct {
	*coreSession
	sides   [2]*corePlayer
	finding *Finding
	// first is the first pair of states that differed.
	first desync.Pair
	notes []string
}

// survey fills in the finding's ranges. Each range found is excluded at once,
// so that states cross the pipe only when more bytes differ.
func (c *coreSession) survey(ctx context.Context, check string, found []Divergence, f *Finding) (*desync.Explanation, error) {
	s := &surveyor{coreSession: c, finding: f, first: desync.Pair{Sides: [2]string{"plain run", check + " run"}}}
	known := c.excluded
	frame, parts := firstState(found)
	if parts != nil {
		if err := s.play(ctx, check, frame); err != nil {
			return nil, err
		}
	}
	e := desync.Between(s.first.Sides, found[0].Frame-1, found[0].Frame, []string{found[0].Part})
	if s.first.Files[0] != nil {
		folder, err := c.Folder()
		if err == nil {
			e, err = desync.Explain(diffOutside{ranges: known}, s.first, folder)
		}
		if err != nil {
			return nil, err
		}
	} else if parts != nil {
		f.Scattered = true
		s.notes = append(s.notes, "the difference did not come back on a second try")
	}
	e.Summary = "the core " + f.Cause + ": " + e.Summary
	e.Notes = slices.Concat(f.describe(found), s.notes)
	if !f.Harmless || f.Scattered {
		c.excluded = known
	}
	c.stale, c.ignoreState = !slices.Equal(c.excluded, known), c.ignoreState || f.Harmless && f.Scattered
	return e, nil
}

// diffOutside lists the differences that earlier checks have not explained.
type diffOutside struct {
	ranges sim.ByteRanges
}

func (d diffOutside) Diff(a, b []byte) ([]sim.Difference, error) {
	return libretro.DiffChecked(a, b, sim.CoreSettings{Exclude: d.ranges})
}

func (s *surveyor) play(ctx context.Context, check string, firstFrame int) (err error) {
	// apart keeps the two sides in different seconds where that made them differ.
	apart := func(side, frame int) error {
		if side == 1 && check == checkProcesses && (frame == 0 || frame == firstFrame) {
			return awaitNextSecond(ctx, time.Now())
		}
		return ctx.Err()
	}
	for side, way := range [2]string{"", check} {
		if err := apart(side, 0); err != nil {
			return err
		}
		if s.sides[side], err = s.newPlayer(side+1, way); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, s.sides[side].instance.Close()) }()
	}
	for frame := range len(s.Inputs) + 1 {
		var sums [2][]sim.ChipSum
		for side, p := range s.sides {
			if frame > 0 {
				if err = apart(side, frame); err == nil {
					_, err = p.advance(frame - 1)
				}
			}
			if err == nil {
				sums[side], err = p.observe(frame)
			}
			if err != nil {
				return err
			}
		}
		differing := desync.DifferingChips(sums[0], sums[1])
		if differing == nil || s.ignoreState && !slices.Contains(differing, host.RAMPart) {
			continue
		}
		// Once the game itself differs, the bytes that follow say nothing of the cause.
		if err := s.collect(frame); err != nil || !s.finding.Harmless || s.finding.Scattered {
			return err
		}
	}
	return nil
}

func (s *surveyor) collect(frame int) (err error) {
	var states [2]libretro.State
	for side, p := range s.sides {
		if states[side], err = p.core().State(0); err != nil {
			return err
		}
	}
	if s.first.Files[0] == nil {
		s.first.Frame, s.first.Files = frame, [2][]byte{states[0].File(), states[1].File()}
	}
	a, b, f := states[0].Bytes, states[1].Bytes, s.finding
	runs := libretro.Differing(a, b, s.excluded)
	if s.sides[1].check == checkProcesses && len(runs) <= maxRanges {
		for i, r := range runs {
			runs[i] = s.widen(r, a, b)
		}
	}
	f.Ranges, s.excluded = f.Ranges.Union(runs...), s.excluded.Union(runs...)
	f.Scattered = len(a) != len(b) || len(f.Ranges) > maxRanges || f.Ranges.Bytes() > maxExcludedBytes
	f.Ranges = f.Ranges[:min(len(f.Ranges), maxRanges)]
	return errors.Join(s.sides[0].core().Exclude(s.excluded), s.sides[1].core().Exclude(s.excluded))
}

// hostValue is something of the host's that states are known to hold. Its other
// bytes would differ on another day, so a range is widened to all of it.
type hostValue struct {
	what  string
	width int
	is    func([]byte) bool
}

var hostValues = []hostValue{
	{"the wall clock", 4, func(v []byte) bool {
		return isNow(binary.LittleEndian.Uint32(v)) || isNow(binary.BigEndian.Uint32(v))
	}},
	{"an address in the process", 8, func(v []byte) bool {
		// Where 64-bit Linux and Windows put programs, heaps and libraries.
		top := binary.LittleEndian.Uint64(v) >> 40
		return top >= 0x55 && top <= 0xff
	}},
}

func isNow(seconds uint32) bool { return time.Since(time.Unix(int64(seconds), 0)).Abs() < 24*time.Hour }

func (s *surveyor) widen(r sim.ByteRange, a, b []byte) sim.ByteRange {
	for _, value := range hostValues {
		for at := max(r.Last+1-value.width, 0); at <= r.First && at+value.width <= min(len(a), len(b)); at++ {
			if value.is(a[at:]) && value.is(b[at:]) {
				whole := sim.ByteRange{First: at, Last: at + value.width - 1}
				if note := fmt.Sprintf("state[%s] looks like %s", whole, value.what); !slices.Contains(s.notes, note) {
					s.notes = append(s.notes, note)
				}
				return whole
			}
		}
	}
	return r
}
