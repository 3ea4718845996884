package cli

import (
	"cmp"
	"io"
	"runtime/pprof"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/files"
)

// addProfileFlag gives every command the hidden --cpuprofile, from which
// default.pgo is made.
func addProfileFlag(root *cobra.Command) {
	const name = "cpuprofile"
	path := root.PersistentFlags().String(name, "", "write a CPU profile to `FILE`")
	root.PersistentFlags().Lookup(name).Hidden = true
	for _, cmd := range root.Commands() {
		if run := cmd.RunE; run != nil {
			cmd.RunE = func(cmd *cobra.Command, args []string) error {
				return profiled(*path, func() error { return run(cmd, args) })
			}
		}
	}
}

func profiled(path string, work func() error) error {
	if path == "" {
		return work()
	}
	var workErr error
	err := files.WriteFrom(path, func(out io.Writer) error {
		if err := pprof.StartCPUProfile(out); err != nil {
			return err
		}
		defer pprof.StopCPUProfile()
		workErr = work()
		return nil
	})
	return cmp.Or(workErr, err)
}
