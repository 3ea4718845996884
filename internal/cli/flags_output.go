package cli

import (
	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/playback"
)

// outputFlags name the files that one machine's play is written to.
type outputFlags struct {
	files playback.Outputs
	dumps []string
	cmd   *cobra.Command
}

func (f *outputFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.files.Screenshot, "screenshot", "", "write the last picture to `FILE`: .png, .jpg or .bmp")
	flags.StringVar(&f.files.ContactSheet, "contact-sheet", "", "write pictures from the whole play to one PNG `FILE`")
	flags.StringVar(&f.files.PictureCRCs, "picture-crcs", "", "write each frame's picture CRC to `FILE`")
	flags.StringVar(&f.files.WAV, "wav", "", "write the sound to a WAV `FILE`")
	flags.StringVar(&f.files.Inputs, "save-inputs", "", "write the inputs played to an inputs `FILE`")
	flags.StringVar(&f.files.State, "save-state", "", "write the final state to `FILE`")
	flags.StringArrayVar(&f.dumps, "dump", nil, "write a memory at the end, `NAME=FILE`: wram, vram, aram, cgram, oam or sram; repeatable")
	f.cmd = cmd
	addInspectFlags(cmd, &f.files.Inside)
}

func (f *outputFlags) outputs() (playback.Outputs, error) {
	outputs := f.files
	for _, text := range f.dumps {
		dump, err := playback.ParseDump(text)
		if err != nil {
			return outputs, usageErrorf("--dump: %w", err)
		}
		outputs.Dumps = append(outputs.Dumps, dump)
	}
	if !wantsJSON(f.cmd) {
		outputs.Inside.Stream = f.cmd.OutOrStdout()
	}
	return outputs, outputs.Inside.Check()
}
