package desync

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// side is a run, with what its log says of how the match itself went.
type side struct {
	*run
	name string
	// outcome is empty if the log has no end.
	outcome telemetry.Outcome
	reason  string
	// parted lists the frames on which its own peers' checksums differed, in order.
	parted []int
}

func readSide(ctx context.Context, name, path string) (*side, error) {
	r, err := readRun(ctx, path)
	if err != nil {
		return nil, err
	}
	log, err := rundir.Open(path)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	s := &side{run: r, name: name}
	err = log.Each(telemetry.SinkFunc(func(record *telemetry.Record) error {
		s.note(record)
		return ctx.Err()
	}))
	if err != nil && !errors.Is(err, telemetry.ErrTruncated) {
		return nil, fmt.Errorf("%s: %w", log.Path, err)
	}
	for frame, notes := range r.sums {
		if _, differ := differingNotes(notes[:1], notes); differ {
			s.parted = append(s.parted, frame)
		}
	}
	slices.Sort(s.parted)
	return s, nil
}

func (s *side) note(record *telemetry.Record) {
	switch {
	case record.Type == telemetry.TypeCompare && record.Checksum != record.Remote:
		s.parted = append(s.parted, record.Frame)
	case record.Type == telemetry.TypeEnd:
		s.outcome, s.reason = record.Outcome, record.Reason
	}
}

func (s *side) desynced() bool { return len(s.parted) > 0 || s.outcome == telemetry.Desync }

// clearedBy reports whether the other run has a checksum of each frame on which
// this one desynced. If those agree, the fault is that of a peer outside this log.
func (s *side) clearedBy(other *side) bool {
	unshared := func(frame int) bool { return s.sums[frame] == nil || other.sums[frame] == nil }
	return len(s.parted) > 0 && !slices.ContainsFunc(s.parted, unshared)
}

func (s *side) describeDesync() string {
	if len(s.parted) == 0 {
		return fmt.Sprintf("%s desynced by itself: %s", s.name, s.reason)
	}
	return fmt.Sprintf("%s desynced by itself: its peers differed at frame %d", s.name, s.parted[0])
}

// describeEnd says how the match ended.
func (s *side) describeEnd() string {
	switch s.outcome {
	case "":
		return "its log is cut short"
	case telemetry.Completed:
		return "it completed without taking one, so give it more --frames or a --checksum-interval"
	}
	return fmt.Sprintf("it ended early (%s: %s)", s.outcome, s.reason)
}

func (s *side) describeChecksums() string {
	frames := slices.Sorted(maps.Keys(s.sums))
	if len(frames) == 1 {
		return fmt.Sprintf("%s has a checksum of frame %d", s.path, frames[0])
	}
	return fmt.Sprintf("%s has %d checksums of frames %d to %d", s.path, len(frames), frames[0], frames[len(frames)-1])
}

// nothingToCompare says why no frame has a checksum in both runs.
func nothingToCompare(a, b *side) error {
	for _, s := range []*side{a, b} {
		if len(s.sums) == 0 {
			return fmt.Errorf("nothing to compare: %s has no checksum of a state: %s", s.path, s.describeEnd())
		}
	}
	remedy := "make both with the same --checksum-interval and --frames"
	for _, s := range []*side{a, b} {
		if s.outcome != telemetry.Completed {
			remedy = fmt.Sprintf("as for %s, %s", s.path, s.describeEnd())
		}
	}
	return fmt.Errorf("nothing to compare: no frame has a checksum in both: %s, and %s; %s", a.describeChecksums(), b.describeChecksums(), remedy)
}
