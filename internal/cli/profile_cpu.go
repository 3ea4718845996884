package cli

import (
	"errors"
	"os"
	"runtime/pprof"

	"github.com/spf13/cobra"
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
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	if err = pprof.StartCPUProfile(file); err == nil {
		err = work()
		pprof.StopCPUProfile()
	}
	return errors.Join(err, file.Close())
}
