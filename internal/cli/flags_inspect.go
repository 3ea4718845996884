package cli

import (
	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/inspect"
)

const inspectTopic = "A look inside"

func addInspectFlags(cmd *cobra.Command, r *inspect.Request) {
	flags := cmd.Flags()
	flags.StringVar(&r.Trace, "trace-cpu", "", "write each instruction, with the registers and the beam's position, to `FILE`")
	flags.Var(&r.TraceFrames, "trace-frames", "trace only these `FRAMES`, such as 100 or 100-102")
	flags.StringArrayVar(&r.Watch, "watch", nil, "list each write to an `ADDRESS`, such as wram[0x40], 0x2100, vram[0-0xff] or a symbol, with what made it; repeatable")
	flags.Var(&r.WatchFrames, "watch-frames", "watch only these `FRAMES`")
	flags.StringVar(&r.WatchFile, "watch-out", "", "write the list to `FILE`, and not to standard output")
	for _, name := range []string{"trace-cpu", "trace-frames", "watch", "watch-frames", "watch-out"} {
		flags.Lookup(name).Annotations = map[string][]string{topicAnnotation: {inspectTopic}}
	}
}
