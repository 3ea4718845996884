package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/figure"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// settingFlags are flags named after settings of a spec. They hold what was
// typed, in order, until there is a spec to apply it to.
type settingFlags struct{ given []spec.Setting }

func (f *settingFlags) declare(cmd *cobra.Command, name, usage string) {
	value := &settingValue{flags: f, name: name}
	if text := spec.Default(name); text != "0s" {
		value.text = text
	}
	cmd.Flags().Var(value, name, usage)
}

func (f *settingFlags) apply(s *spec.Spec) error {
	for _, setting := range f.given {
		if err := s.Set(setting.Name, setting.Value); err != nil {
			return usageErrorf("--%s: %w", setting.Name, err)
		}
	}
	return nil
}

type settingValue struct {
	flags      *settingFlags
	name, text string
}

func (v *settingValue) String() string { return v.text }
func (v *settingValue) Type() string   { return "value" }

func (v *settingValue) Set(text string) error {
	v.text, v.flags.given = text, append(v.flags.given, spec.Setting{Name: v.name, Value: text})
	return spec.Check(v.name, text)
}

// matchFlags are the netcode's settings.
type matchFlags struct{ settingFlags }

func (f *matchFlags) add(cmd *cobra.Command) {
	f.declare(cmd, "input-delay", "frames from a press to its effect: `N`, auto, or with changes as in 2/5@600; A,B for each peer")
	f.declare(cmd, "prediction-limit", "stall after `N` frames of guesses; 0 is delay-based play")
	f.addUntuned(cmd)
}

// addUntuned declares all but the input delay and the prediction limit.
func (f *matchFlags) addUntuned(cmd *cobra.Command) {
	f.declare(cmd, "protocol", "the `NAME` of the protocol: default, or backstep for Backstep's behaviour")
	f.declare(cmd, "checksum-interval", "compare checksums every `N` frames; 0 compares only the last")
	f.declare(cmd, "save-interval", "save every `N` frames; above 1 is sparse saving, with longer rollbacks")
	f.declare(cmd, "timeout", "give up after this `TIME` without a newly confirmed frame; 3s under backstep")
	f.declare(cmd, "predictor", "the `NAME` of what guesses inputs: "+strings.Join(rollback.PredictorNames(), ", ")+"; A,B for each peer")
	completeWith(cmd, "protocol", spec.DefaultProtocol, spec.BackstepProtocol)
	completeWith(cmd, "predictor", rollback.PredictorNames()...)
}

// costFlags describe the computer at each end, over what the profile says.
type costFlags struct {
	file  string
	typed settingFlags
}

func (f *costFlags) add(cmd *cobra.Command) {
	const each = "; A,B for each peer"
	cmd.Flags().StringVar(&f.file, "costs", "", "charge the costs in `FILE`, from bench --json"+each)
	f.typed.declare(cmd, "frame-cost", "charge this `TIME` for a frame shown"+each)
	f.typed.declare(cmd, "silent-frame-cost", "charge this `TIME` for a frame re-run"+each)
	f.typed.declare(cmd, "save-cost", "charge this `TIME` for a save"+each)
	f.typed.declare(cmd, "load-cost", "charge this `TIME` for a load"+each)
	f.typed.declare(cmd, "checksum-cost", "charge this `TIME` for a checksum"+each)
	f.typed.declare(cmd, "skew-ppm", "run the clock `N` parts per million fast, or slow if negative"+each)
	f.typed.declare(cmd, "late-start", "start this `TIME` late"+each)
	f.typed.declare(cmd, "freeze-every", "freeze once in each such `TIME`"+each)
	f.typed.declare(cmd, "freeze-for", "how long a freeze lasts, a `TIME`"+each)
}

func (f *costFlags) apply(s *spec.Spec) error {
	if f.file != "" {
		if err := s.Set("costs", f.file); err != nil {
			return fmt.Errorf("--costs: %w", err)
		}
	}
	return f.typed.apply(s)
}

// requireFlag is --require.
type requireFlag struct{ requirements []figure.Requirement }

func (f *requireFlag) add(cmd *cobra.Command) {
	cmd.Flags().Var(f, "require", "end with status 3 unless the worse peer meets a `CONDITION` such as 'stalls<=5'; repeatable")
	completeWith(cmd, "require", figure.Names()...)
}

func (f *requireFlag) String() string { return "" }
func (f *requireFlag) Type() string   { return "condition" }

func (f *requireFlag) Set(text string) error {
	requirement, err := figure.ParseRequirement(text)
	f.requirements = append(f.requirements, requirement)
	return err
}

// check refuses, before any match, a requirement that none could meet.
func (f *requireFlag) check(visual bool) error {
	for _, r := range f.requirements {
		if r.Figure.Visual && !visual {
			return usageErrorf("--require '%s' needs --visual", r)
		}
	}
	return nil
}
