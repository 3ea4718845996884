package verify

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
)

// Write prints the comparison for a person.
func (d CoreDiff) Write(w io.Writer) {
	heading, unseen := fmt.Sprintf("%s against the built-in machine", d.Game), "not shown by this core"
	switch {
	case d.job.isProgram():
		heading = fmt.Sprintf("old, %s, against new, %s", d.Game, d.Other)
	case d.job.Builds:
		heading = fmt.Sprintf("%s: old, %s, against new, %s", d.Game, filepath.Clean(d.job.Core.Source.ROM), filepath.Clean(d.job.Other.Source.ROM))
	case d.Other != nil:
		heading, unseen = fmt.Sprintf("core A, %s, against core B, %s", d.Game, d.Other), "not shown alike by both cores"
	}
	if fmt.Fprintf(w, "%s, %d frames", heading, d.Frames); d.From > 0 {
		fmt.Fprintf(w, ", compared from frame %d", d.From)
	}
	if fmt.Fprintln(w); d.job.Builds && d.FirstFrame != nil {
		fmt.Fprintf(w, "The builds part at frame %d.\n", *d.FirstFrame)
	}
	for i, part := range d.parts() {
		switch name := [...]string{"picture", "sound", "work RAM", "state"}[i]; {
		case part == nil && name == "work RAM" && !d.job.isProgram() && (d.job.Parts == nil || slices.Contains(d.job.Parts, wram)):
			fmt.Fprintf(w, "%s: %s\n", name, unseen)
		case part == nil:
		case part == d.Picture && !part.drawn:
			fmt.Fprintf(w, "%s: drawn by neither\n", name)
		case part.First == nil:
			fmt.Fprintf(w, "%s: the same after every frame\n", name)
		default:
			fmt.Fprintf(w, "%s: differs on %d of %d frames, from frame %d to frame %d\n", name, part.Differing, d.Frames-d.From, part.First.Frames.To, part.Last)
			part.First.Write(w)
		}
	}
	if d.job.Builds && d.Game.FirmwareSHA256 != d.Other.FirmwareSHA256 {
		fmt.Fprintln(w, "The two have different firmware: --firmware gives both the same.")
	} else if d.job.Builds && d.RAM != nil && d.RAM.First != nil && d.job.Parts == nil {
		fmt.Fprintln(w, "Code that has moved leaves other addresses in work RAM: --compare picture,sound checks only what players notice.")
	}
}
