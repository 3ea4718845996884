package cli

import (
	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/figure"
)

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
