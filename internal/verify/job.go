package verify

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
)

// Job is what to verify.
type Job struct {
	Game   *sim.Game
	Seed   uint64
	Inputs []sim.Inputs
	// wide is Inputs with all of each player's words, if there are more than one.
	wide []sim.Frame
	// Later, if set, gives the frames after Inputs to the match in which advice for
	// a core is tried. Otherwise Inputs start again.
	Later playback.Script
	// MatchFrames is that match's length, or 0 for several times that of Inputs.
	MatchFrames int
	// Checks names the checks to run; none means all.
	Checks []string
	// Fault damages the plain run if it names peer 1, and else every run that is
	// compared with it.
	Fault *sim.Fault
	// Child is a command that calls Serve.
	Child []string
	// Folder gives the folder for the states of a failed check. It is not
	// called unless there is one.
	Folder func() (string, error)
	// Repeat is the command line of this job, without the program or its checks.
	Repeat []string
	// Progress, if set, is told how many of Steps are done, from any goroutine.
	Progress func(steps int)
	// Checked, if set, gets each check as it ends, in order.
	Checked func(Check)

	// trustShortMatch spares tests the time of a match that is long enough.
	trustShortMatch bool
}

// Validate names what is wrong with the job's settings.
func (j Job) Validate() error {
	for _, name := range j.Checks {
		if known := namesOf(j.allTrials()); !slices.Contains(known, strings.ToLower(name)) {
			return fmt.Errorf("unknown check %q: choose from %s", name, strings.Join(known, ", "))
		}
	}
	if j.MatchFrames < 0 || j.MatchFrames > matchFactor*MaxFrames {
		return fmt.Errorf("the match can last from 1 to %d frames, not %d", matchFactor*MaxFrames, j.MatchFrames)
	}
	if j.Fault != nil && j.Fault.Peer > 2 {
		return errors.New("the desync's peer must be 1 or 2: the plain run, or those that are compared with it")
	}
	if j.Fault != nil && j.Fault.Frame > len(j.Inputs) {
		return fmt.Errorf("the desync's frame %d is past the last, %d", j.Fault.Frame, len(j.Inputs))
	}
	return nil
}

// SetInputs takes inputs of any width.
func (j *Job) SetInputs(frames []sim.Frame) {
	if j.Inputs = sim.FirstWords(frames); j.Game.Description.InputWords() > 1 {
		j.wide = frames
	}
}

// frames are the first inputs at their full width.
func (j Job) frames(count int) []sim.Frame {
	if j.wide != nil {
		return j.wide[:count]
	}
	return playback.Feed(func(frame int) sim.Frame { return sim.Frame{First: j.Inputs[frame]} }).List(count)
}

func (j Job) isProgram() bool { return j.Game != nil && j.Game.Description.Program != nil }

func (j Job) isCore() bool { return j.Game != nil && j.Game.Description.Core != nil }

func (j Job) allTrials() []trial {
	if j.isCore() {
		return coreTrials
	}
	if j.isProgram() {
		return programTrials
	}
	return trials
}

func (j Job) trials() []trial {
	return slices.DeleteFunc(slices.Clone(j.allTrials()), func(t trial) bool {
		return len(j.Checks) > 0 && !slices.ContainsFunc(j.Checks, func(name string) bool { return strings.EqualFold(name, t.name) })
	})
}

// Steps is the total that Run's progress counts to: the frames of every run.
func (j Job) Steps() int {
	steps := (1 + len(j.trials())) * len(j.Inputs)
	if j.isCore() {
		steps += j.matchFrames()
	}
	return steps
}
