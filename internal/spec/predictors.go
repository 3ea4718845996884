package spec

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/internal/predict/external"
	"github.com/snesbench/snesbench/pkg/rollback"
)

func takePredictors(s *sources, text string) error {
	s.predictors = external.SplitNames(text)
	for _, name := range s.predictors {
		if err := external.Check(name); err != nil {
			return err
		}
	}
	_, err := forEach(s.predictors, len(s.predictors))
	return err
}

// setPredictor takes a name as a log has it, and so never a command.
func setPredictor(s *Spec, i int, value string) error {
	if s.Players[i].Predictor = value; external.IsLabel(value) {
		return nil
	}
	s.Players[i].Predictor = strings.ToLower(value)
	_, err := rollback.NewPredictor(s.Players[i].Predictor)
	return err
}

// openPredictors starts each command once, to learn its name.
func (r *Resolver) openPredictors(s *sources, job *Job) error {
	names, err := forEach(s.predictors, job.Spec.Game.Players())
	if err != nil {
		return blame(Setting{"predictor", s.given.Last("predictor")}, err)
	}
	words, again := job.Spec.SessionConfig().InputWords, make([]string, len(names))
	for i, name := range names {
		again[i] = name
		if command, ok := external.Command(name); ok {
			p, err := r.predictors.get([]string{command, strconv.Itoa(words), s.game.Program.Timeout.String()}, func() (*external.Program, error) {
				return external.Open(command, r.Folder, s.game.Program.Timeout, words)
			})
			if err != nil {
				return err
			}
			if p.Warning != "" && (i == 0 || job.Predictors[i-1] != p) {
				job.Warnings = append(job.Warnings, p.Warning)
			}
			job.Predictors[i], name, again[i], s.files = p, p.Label, external.Prefix+p.Command, append(s.files, p.Files...)
		}
		if err := setPredictor(&job.Spec, i, name); err != nil {
			return err
		}
	}
	if job.Predictors != (external.Seats{}) {
		job.Origin.Predictors = joinEach(again...)
	}
	return nil
}

// CheckPredictor reports a peer whose predictor is a program that the job has no command for.
func (j *Job) CheckPredictor(peer int) error {
	if peer < 1 || peer > j.Spec.Game.Players() || j.Predictors[peer-1] != nil || !external.IsLabel(j.Spec.Players[peer-1].Predictor) {
		return nil
	}
	return fmt.Errorf("peer %d's predictor is %s, whose command is not known here: give that peer a built-in one, as in repeat-last,exec:COMMAND",
		peer, j.Spec.Players[peer-1].Predictor)
}
