package spec

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/pkg/impair"
)

const traceOffset = "trace-offset"

// replayRows add recordings to any link, and say how they are played.
var replayRows = about(Recorded, []Row{
	{Name: "capacity", Usage: "queue packets for the deliveries in the Mahimahi trace `FILE`, on top of any link; A,B for what each peer sends",
		take: func(s *sources, text string) (err error) {
			if s.capacity, err = s.addFiles(nil, text); len(s.capacity) > pad.MinPlayers {
				return errors.New("give one value for both directions, or one each as A,B")
			}
			return err
		}},
	{Name: traceOffset, Choices: []string{impair.RandomOffset.String()},
		Usage: "start `TIME|random` into the trace and the capacity; random lets each seed draw its own start",
		get:   func(s *Spec) string { return s.Profile.TraceOffset.String() },
		set:   func(s *Spec, value string) error { return s.Profile.TraceOffset.UnmarshalText([]byte(value)) }},
})

// openCapacity adds the capacity to a link that is open.
func (r *Resolver) openCapacity(s *sources, job *Job) error {
	if s.capacity == nil {
		return nil
	}
	paths := slices.Compact(slices.Clone(s.capacity))
	var directions [2]*impair.Deliveries
	for i, path := range paths {
		var err error
		if directions[i], err = r.capacities.get([]string{path}, func() (*impair.Deliveries, error) { return impair.ReadDeliveries(path) }); err != nil {
			return err
		}
	}
	job.Spec.Profile.Capacity = &impair.Capacity{From1: directions[0], From2: directions[1]}
	if s.profile == "" && s.netem == "" && s.trace == "" {
		// Alone, the capacity is the link, and names it as a trace does.
		source := directions[0].Source
		profile := &job.Spec.Profile
		profile.Name = cmp.Or(strings.TrimSuffix(source, filepath.Ext(source)), "capacity")
		profile.Description, profile.Source, job.Origin.Link = "A recorded capacity", source, nil
	}
	job.Origin.Link = append(slices.Clip(job.Origin.Link), "--capacity", joinNames(paths...))
	return nil
}

// checkOffset lets one "random" serve a list of links of which only some are recorded.
func checkOffset(s *sources, job *Job) error {
	profile := &job.Spec.Profile
	switch offset, loop := profile.TraceOffset, profile.Loop(); {
	case offset == 0:
	case loop == 0 && offset == impair.RandomOffset:
		profile.TraceOffset = 0
		job.warn(profile.Name, "the link has no trace or capacity, so a random offset changes nothing")
	case loop == 0:
		return blame(Setting{traceOffset, s.given.Last(traceOffset)}, errors.New("the link has no recording to start in: give --trace or --capacity"))
	case time.Duration(offset) >= loop:
		job.warn(profile.Name, fmt.Sprintf("the recording loops after %v, so an offset of %v starts %v in", loop, offset, offset.Into(loop, 0)))
	}
	return nil
}
