package verify

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/snesbench/snesbench/internal/desync"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/libretro"
	"github.com/snesbench/snesbench/internal/sim/libretro/host"
)

const (
	// Past either of these limits, a list of ranges would be too long to type, and
	// would hardly hold for another run.
	maxRanges        = 32
	maxExcludedBytes = 4096
	// Past this one, the bytes are not examined.
	maxExaminedBytes = 64 << 10
)

func tooManyToType(ranges sim.ByteRanges) bool {
	return len(ranges) > maxRanges || ranges.Bytes() > maxExcludedBytes
}

// surveyor plays a failed check beside the plain run, to get at their bytes.
type surveyor struct {
	*coreSession
	check   string
	found   []Divergence
	finding *Finding
	sides   [2]*corePlayer
	// ranges are all the bytes that differ, and hostValues those of them that were recognised.
	ranges     sim.ByteRanges
	hostValues []heldValue
	// first is the first pair of states that differed, and differences is how.
	first       desync.Pair
	differences []sim.Difference
}

func (c *coreSession) newSurveyor(check string, found []Divergence, soundSpoilt bool) *surveyor {
	return &surveyor{
		coreSession: c, check: check, found: found, first: desync.Pair{Sides: [2]string{"plain run", check + " run"}},
		finding: &Finding{
			Cause: causes[check], RAMShown: c.showsRAM(), SoundAffected: soundSpoilt,
			RAMAffected: frameOf(found, host.RAMPart) >= 0, PictureAffected: frameOf(found, partPicture) >= 0,
		},
	}
}

// survey fills in the finding.
func (s *surveyor) survey(ctx context.Context) (err error) {
	f := s.finding
	frame, parts := firstState(s.found)
	if parts == nil {
		return nil
	}
	if err := s.play(ctx, frame); err != nil {
		return err
	}
	switch {
	case f.reachesGame() || f.Doubt != "":
	case s.ranges == nil:
		f.Doubt = "the difference did not come back on a second try"
	case !f.RAMShown:
		f.Doubt = "the core does not show its RAM"
	default:
		f.Doubt, err = s.examine(ctx)
	}
	f.Harmless = !f.reachesGame() && f.Doubt == ""
	f.Scattered = f.Scattered || tooManyToType(s.ranges)
	f.Ranges = s.ranges[:min(len(s.ranges), maxRanges)]
	return err
}

func (s *surveyor) explain() (*desync.Explanation, error) {
	e := desync.Between(s.first.Sides, s.found[0].Frame-1, s.found[0].Frame, []string{s.found[0].Part})
	if s.first.Files[0] != nil {
		folder, err := s.Folder()
		if err == nil {
			e, err = desync.Explain(s, s.first, folder)
		}
		if err != nil {
			return nil, err
		}
	}
	e.Summary = "the core " + s.finding.Cause + ": " + e.Summary
	e.Notes = s.finding.describe(s.found)
	for _, held := range s.hostValues {
		e.Notef("state[%s] looks like %s", held.ByteRange, held.what)
	}
	return e, nil
}

// Diff gives the differences that the checksums saw. The files may have another layout.
func (s *surveyor) Diff(_, _ []byte) ([]sim.Difference, error) { return s.differences, nil }

// play excludes each range as it is found, so that states cross the pipe only
// when more bytes differ.
func (s *surveyor) play(ctx context.Context, firstFrame int) (err error) {
	const starting = -1
	// apart keeps the two sides in different seconds where that made them differ.
	apart := func(side, frame int) error {
		if side == 1 && s.check == checkProcesses && (frame == starting || frame == firstFrame) {
			return awaitNextSecond(ctx, time.Now())
		}
		return ctx.Err()
	}
	for side, way := range [2]string{wayPlain, s.check} {
		if err := apart(side, starting); err != nil {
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
			if err = apart(side, frame); err == nil && frame > 0 {
				_, err = p.advance(frame - 1)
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
		if err := s.collect(frame); err != nil || s.finding.reachesGame() || s.finding.Doubt != "" {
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
	a, b := states[0].Bytes, states[1].Bytes
	known := s.rules.Exclude.Union(s.ranges...)
	if s.first.Files[0] == nil {
		s.first.Frame = frame
		s.differences = slices.Concat(libretro.DiffBytes(host.RAMPart, states[0].RAM, states[1].RAM, nil), libretro.DiffBytes(host.StatePart, a, b, known))
		for side, p := range s.sides {
			if s.first.Files[side], err = p.instance.Export(0); err != nil {
				return err
			}
		}
	}
	runs := libretro.Differing(a, b, known)
	if s.check == checkProcesses && len(runs) <= maxRanges {
		for i, r := range runs {
			if held, ok := recognise(r, a, b); ok && !s.ranges.Covers(sim.ByteRanges{held.ByteRange}) {
				runs[i], s.ranges, s.hostValues = held.ByteRange, s.ranges.Union(held.ByteRange), append(s.hostValues, held)
			}
		}
	}
	s.ranges = s.ranges.Union(runs...)
	switch f := s.finding; {
	case f.reachesGame():
		f.Scattered = len(a) != len(b)
	case len(a) != len(b):
		f.Scattered, f.Doubt = true, "states of two sizes cannot be compared byte by byte"
	case s.ranges.Bytes() > maxExaminedBytes:
		f.Doubt = "they are too many to examine"
	}
	rules := s.rules
	rules.Exclude = known.Union(runs...)
	return errors.Join(s.sides[0].core().SetRules(rules), s.sides[1].core().SetRules(rules))
}
