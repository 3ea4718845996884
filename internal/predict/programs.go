package predict

import (
	"cmp"
	"fmt"

	"github.com/snesbench/snesbench/internal/predict/external"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// openPrograms puts each program's own name in the place of its command.
func (o *Options) openPrograms() (warnings []string, _ error) {
	o.processes = map[string]*external.Process{}
	for i, name := range o.Predictors {
		command, ok := external.Command(name)
		if !ok {
			continue
		}
		program, err := external.Open(command, "", o.Timeout, 1)
		if err != nil {
			return nil, err
		}
		if o.processes[program.Label] != nil {
			return nil, fmt.Errorf("%s is the same program as another of the predictors: give it once", name)
		}
		if program.Warning != "" {
			warnings = append(warnings, program.Warning)
		}
		o.Predictors[i], o.processes[program.Label] = program.Label, program.NewProcess(1)
	}
	return warnings, nil
}

// newPredictor knows nothing yet of the player.
func (o *Options) newPredictor(name string, player int) (rollback.Predictor, error) {
	if process := o.processes[name]; process != nil {
		return process.Stream(player)[0], nil
	}
	return rollback.NewPredictor(name)
}

func (o *Options) failure() error       { return o.eachProgram((*external.Process).Err) }
func (o *Options) closePrograms() error { return o.eachProgram((*external.Process).Close) }

func (o *Options) eachProgram(do func(*external.Process) error) (err error) {
	for _, name := range o.Predictors {
		if process := o.processes[name]; process != nil {
			err = cmp.Or(err, do(process))
		}
	}
	return err
}

// revisionWarnings name the programs whose count of rollbacks does not hold for a match.
func (s *scorer) revisionWarnings() (warnings []string) {
	const negligible = 100 // rollbacks for each revision
	for _, score := range s.Scores {
		if s.processes[score.Predictor] != nil && score.revisions*negligible > score.Rollbacks {
			warnings = append(warnings, fmt.Sprintf("%s changed its mind after %d right guesses, so its rollbacks here are only those of "+
				"guessing 1 frame ahead, and a match may have more: measure them with run --inputs", score.Predictor, score.revisions))
		}
	}
	return warnings
}
