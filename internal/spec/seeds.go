package spec

import (
	"fmt"
	"strings"
	"time"

	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/random"
	"github.com/snesbench/snesbench/pkg/impair"
)

func takeInputOffset(s *sources, text string) (err error) {
	if s.inputOffset, s.randomInputOffset = 0, strings.EqualFold(text, impair.RandomOffset.String()); !s.randomInputOffset {
		s.inputOffset, err = asWhole(s, text)
	}
	return err
}

// longestLoop is how many frames a shorter recording is repeated for: some 19 hours.
const longestLoop = 1 << 22

// SetSeed changes the seed, and with it the part of a recording that a random offset plays.
func (j *Job) SetSeed(seed uint64) {
	j.Spec.Seed = seed
	j.refill()
	if j.whole == nil {
		return
	}
	// The recording loops, so that each of its frames is as likely to be played as any other.
	draws, length := random.New(seed, "input-offset"), j.whole.recording.Len()
	start, window := draws.Intn(length), &input.Recording{Players: j.whole.recording.Players, Bytes: j.whole.recording.Bytes}
	for i := range min(j.Spec.Frames, max(length, longestLoop)) {
		window.Frames = append(window.Frames, j.whole.recording.At((start+i)%length))
		if wide := j.whole.recording.Wide; wide != nil {
			window.Wide = append(window.Wide, wide[(start+i)%length])
		}
	}
	j.Recording = window
	j.Spec.SetRecording(window)
}

// warnOfLateInputs catches an offset that was meant to skip ahead, as that of a trace does.
func warnOfLateInputs(s *sources, job *Job) error {
	const noticeable = 10 // a tenth of the match
	if s.inputOffset > job.Spec.Frames/noticeable {
		job.warn(s.inputs, fmt.Sprintf("the offset leaves the pads released for the first %d of %d frames, which flatters the figures: a negative one skips into the recording",
			min(s.inputOffset, job.Spec.Frames), job.Spec.Frames))
	}
	return nil
}

// WholeRecording identifies the recording of which each seed plays its own part, or is nil.
func (j *Job) WholeRecording() *Inputs {
	if j.whole == nil {
		return nil
	}
	return j.whole.identity
}

// SeedWarnings says what of a trace or a recording no seed plays, and so no interval covers.
func (j *Job) SeedWarnings() (warnings []string) {
	const leastUnplayed = 1.1
	played := j.Spec.Length()
	note := func(what string, length time.Duration, setting string) {
		if length.Seconds() > played.Seconds()*leastUnplayed {
			warnings = append(warnings, fmt.Sprintf("every seed plays the same %.0f s of the %.0f s in %s, so the intervals say nothing of the rest: set %s to %s",
				played.Seconds(), length.Seconds(), what, setting, impair.RandomOffset))
		}
	}
	if j.Spec.Profile.TraceOffset != impair.RandomOffset {
		note("the link "+j.Spec.Profile.Name, j.Spec.Profile.Loop(), traceOffset)
	}
	if j.Recording != nil && j.whole == nil {
		note("the recorded inputs", j.Spec.Rate.Span(int64(j.Recording.Len())), "input-offset")
	}
	return warnings
}
