package spec

import (
	"errors"
	"fmt"
	"time"

	"github.com/snesbench/snesbench/pkg/impair"
)

const traceOffset = "trace-offset"

// replayRows say how a link's recordings are played, whatever they were read from.
var replayRows = about(Recorded, []Row{
	{Name: traceOffset, Choices: []string{impair.RandomOffset.String()},
		Usage: "start `TIME|random` into the trace and the capacity; random lets each seed draw its own start",
		get:   func(s *Spec) string { return s.Profile.TraceOffset.String() },
		set:   func(s *Spec, value string) error { return s.Profile.TraceOffset.UnmarshalText([]byte(value)) }},
})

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
