package verify

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/snesbench/snesbench/internal/desync"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/sim/libretro"
)

// CoreDiffJob is a SNES core to hold against the built-in machine.
type CoreDiffJob struct {
	Core   *sim.Game
	Script playback.Script
	Frames int
	// Limit is the most runs of addresses listed.
	Limit int
	// Folder, if set, takes both sides' first pictures and RAM that differ.
	Folder   string
	Progress func(frames int)
}

// CoreDiff is where a core and the built-in machine part.
type CoreDiff struct {
	Equal  bool            `json:"equal"`
	Game   sim.Description `json:"game"`
	Frames int             `json:"frames"`
	// RAM is nil for a core that does not show its work RAM.
	Picture *PartDiff `json:"picture"`
	RAM     *PartDiff `json:"ram"`
}

// PartDiff is how one part compared, after each frame.
type PartDiff struct {
	// Differing counts the frames.
	Differing int `json:"differing_frames"`
	// First explains the first of them, and Last is the last.
	First *desync.Explanation `json:"first,omitempty"`
	Last  int                 `json:"last_frame,omitempty"`
}

const wram = "wram"

var coreDiffSides = [2]string{"core", "snesbench"}

// DiffCore plays both on the same inputs.
func DiffCore(ctx context.Context, job CoreDiffJob) (result CoreDiff, err error) {
	if job.Core.Cartridge == nil {
		return result, fmt.Errorf("%s is not a SNES game on a SNES core, so the built-in machine has nothing to compare", job.Core.Description)
	}
	source := job.Core.Source
	builtIn, err := games.Open(sim.Source{ROM: source.ROM, SRAM: source.SRAM, Region: job.Core.Description.Region})
	if err != nil {
		return result, fmt.Errorf("the built-in machine: %w", err)
	}
	var sides [2]sim.Instance
	for i, game := range []*sim.Game{job.Core, builtIn} {
		if sides[i], err = game.New(sim.Options{}); err != nil {
			return result, err
		}
		defer func() { err = errors.Join(err, sides[i].Close()) }()
	}
	result = CoreDiff{Game: job.Core.Description, Frames: job.Frames, Picture: &PartDiff{}}
	if core := sides[0].(*libretro.Instance); core.RAMSize() > 0 {
		// What RAM holds at power-on is each emulator's free choice.
		ours, err := sides[1].Memory(wram)
		if err = cmp.Or(err, core.SetRAM(ours)); err != nil {
			return result, err
		}
		result.RAM = &PartDiff{}
	}
	for frame := range job.Frames {
		inputs := job.Script(frame)
		err := cmp.Or(ctx.Err(), sides[0].Advance(inputs, true), sides[1].Advance(inputs, true))
		if err == nil {
			err = job.comparePictures(sides, frame, result.Picture)
		}
		if err == nil && result.RAM != nil {
			err = job.compareRAM(sides, frame, result.RAM)
		}
		if err != nil {
			return result, fmt.Errorf("frame %d: %w", frame, err)
		}
		if job.Progress != nil {
			job.Progress(frame + 1)
		}
	}
	result.Equal = result.Picture.Differing == 0 && (result.RAM == nil || result.RAM.Differing == 0)
	return result, nil
}

// count notes a frame that differs, and returns an explanation to fill in if it is the first.
func (p *PartDiff) count(frame int, part string) *desync.Explanation {
	p.Differing, p.Last = p.Differing+1, frame
	if p.First != nil {
		return nil
	}
	p.First = desync.Between(coreDiffSides, frame-1, frame, []string{part})
	return p.First
}

func (j CoreDiffJob) compareRAM(sides [2]sim.Instance, frame int, part *PartDiff) error {
	a, errA := sides[0].Memory(wram)
	b, errB := sides[1].Memory(wram)
	if err := cmp.Or(errA, errB); err != nil || bytes.Equal(a, b) {
		return err
	}
	e := part.count(frame, wram)
	if e == nil {
		return nil
	}
	differences := libretro.DiffBytes(wram, a, b, nil)
	e.List(differences, j.Limit)
	return j.leave(e, frame, wram, [2][]byte{a, b})
}

func (j CoreDiffJob) comparePictures(sides [2]sim.Instance, frame int, part *PartDiff) error {
	a, errA := sides[0].Picture()
	b, errB := sides[1].Picture()
	if err := cmp.Or(errA, errB); err != nil || a.Width == 0 { // a core may bring no picture at first
		return err
	}
	theirs, ours := libretro.AppendBGR555(nil, a), b.BGR555
	if a.Width == b.Width && slices.Equal(theirs, ours) {
		return nil
	}
	e := part.count(frame, partPicture)
	if e == nil {
		return nil
	}
	if a.Width != b.Width || a.Height != b.Height {
		e.Notef("  the core's is %dx%d and snesbench's %dx%d; a --core-option may turn a filter or a crop off", a.Width, a.Height, b.Width, b.Height)
	} else {
		describePixels(e, theirs, ours, a.Width)
	}
	var files [2]bytes.Buffer
	if err := cmp.Or(png.Encode(&files[0], a.Image()), png.Encode(&files[1], b.Image())); err != nil {
		return err
	}
	return j.leave(e, frame, "png", [2][]byte{files[0].Bytes(), files[1].Bytes()})
}

func describePixels(e *desync.Explanation, a, b []uint16, width int) {
	var box image.Rectangle
	count := 0
	for i := range a {
		if a[i] == b[i] {
			continue
		}
		x, y := i%width, i/width
		if box, count = box.Union(image.Rect(x, y, x+1, y+1)), count+1; count == 1 {
			e.Differences = []sim.Difference{{
				Chip: partPicture, Field: fmt.Sprintf("pixel[%d,%d]", x, y), A: fmt.Sprintf("%#04x", a[i]), B: fmt.Sprintf("%#04x", b[i]),
			}}
		}
	}
	e.Notef("  %d pixels differ, in columns %d to %d of rows %d to %d", count, box.Min.X, box.Max.X-1, box.Min.Y, box.Max.Y-1)
}

func (j CoreDiffJob) leave(e *desync.Explanation, frame int, extension string, files [2][]byte) error {
	if j.Folder == "" {
		return nil
	}
	err := os.MkdirAll(j.Folder, 0o777)
	for i, side := range coreDiffSides {
		path := filepath.Join(j.Folder, fmt.Sprintf("%s-frame%d.%s", side, frame, extension))
		err = cmp.Or(err, os.WriteFile(path, files[i], 0o666))
		e.Notef("  wrote %s", path)
	}
	return err
}

// Write prints the comparison for a person.
func (d CoreDiff) Write(w io.Writer) {
	fmt.Fprintf(w, "%s against the built-in machine, %d frames\n", d.Game, d.Frames)
	for i, part := range []*PartDiff{d.Picture, d.RAM} {
		switch name := [...]string{"picture", "work RAM"}[i]; {
		case part == nil:
			fmt.Fprintf(w, "%s: not shown by this core\n", name)
		case part.First == nil:
			fmt.Fprintf(w, "%s: the same after every frame\n", name)
		default:
			fmt.Fprintf(w, "%s: differs after %d frames, the last being %d\n", name, part.Differing, part.Last)
			part.First.Write(w)
		}
	}
}
