package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/pkg/machine"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

func init() { register(newVersionCommand) }

type version struct {
	telemetry.Build
	MachineRevision int `json:"machine_revision"`
	LogFormat       int `json:"log_format"`
}

func currentVersion() version {
	return version{Build: telemetry.ThisBuild(), MachineRevision: machine.Revision, LogFormat: telemetry.FormatVersion}
}

func (v version) String() string {
	return fmt.Sprintf("snesbench %s (machine revision %d, log format %d, %s %s/%s)",
		v.Version, v.MachineRevision, v.LogFormat, v.Go, v.OS, v.Arch)
}

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "version",
		Short:   "Print the build and the versions of its formats",
		Example: "  snesbench version --json",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			v := currentVersion()
			return printResult(cmd, v, func(w io.Writer) { fmt.Fprintln(w, v) })
		},
	}
}
