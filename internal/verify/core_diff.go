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
	"strings"

	"github.com/snesbench/snesbench/internal/desync"
	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/sim/libretro"
	"github.com/snesbench/snesbench/internal/sim/libretro/host"
)

// CoreDiffJob is a libretro core to hold against another emulator.
type CoreDiffJob struct {
	Core *sim.Game
	// Other is a second core, or nil for the built-in machine.
	Other  *sim.Game
	Script playback.Script
	Frames int
	// Limit is the most runs of addresses listed.
	Limit int
	// Folder, if set, takes both sides' first pictures and RAM that differ.
	Folder   string
	Progress func(frames int)
}

// CoreDiff is where two emulators part.
type CoreDiff struct {
	Equal bool            `json:"equal"`
	Game  sim.Description `json:"game"`
	// Other is the second core, if there is one.
	Other   *sim.Description `json:"other,omitempty"`
	Frames  int              `json:"frames"`
	Picture *PartDiff        `json:"picture"`
	// RAM is nil unless both show a work RAM, of one size if both are cores.
	RAM *PartDiff `json:"ram"`
	// State takes the place of RAM for two builds of one core.
	State *PartDiff `json:"state,omitempty"`
}

// PartDiff is how one part compared, after each frame.
type PartDiff struct {
	// Differing counts the frames.
	Differing int `json:"differing_frames"`
	// First explains the first of them, and Last is the last.
	First *desync.Explanation `json:"first,omitempty"`
	Last  int                 `json:"last_frame,omitempty"`
	// drawn says, for the picture, that either side brought one.
	drawn bool
}

const wram = "wram"

// sides name the two for people and in file names.
func (j CoreDiffJob) sides() [2]string {
	if j.Other != nil {
		return [2]string{"core A", "core B"}
	}
	return [2]string{"core", "snesbench"}
}

func (j CoreDiffJob) opponent() (*sim.Game, error) {
	if j.Other != nil {
		return j.Other, nil
	}
	if j.Core.Cartridge == nil {
		return nil, fmt.Errorf("%s is not a SNES game on a SNES core, so the built-in machine has nothing to compare", j.Core.Description)
	}
	builtIn, err := games.Open(sim.Source{ROM: j.Core.Source.ROM, SRAM: j.Core.Source.SRAM, Region: j.Core.Description.Region, Symbols: j.Core.Source.Symbols})
	if err != nil {
		return nil, fmt.Errorf("the built-in machine: %w", err)
	}
	return builtIn, nil
}

// DiffCore plays both on the same inputs.
func DiffCore(ctx context.Context, job CoreDiffJob) (result CoreDiff, err error) {
	if job.Frames < 1 {
		return result, fmt.Errorf("nothing to compare in %d frames: give --frames 1 or more", job.Frames)
	}
	opponent, err := job.opponent()
	if err != nil {
		return result, err
	}
	var sides [2]sim.Instance
	for i, game := range []*sim.Game{job.Core, opponent} {
		if sides[i], err = game.New(sim.Options{}); err != nil {
			return result, err
		}
		defer func() { err = errors.Join(err, sides[i].Close()) }()
	}
	if result, err = job.begin(sides); err != nil {
		return result, err
	}
	var played []sim.Inputs // up to the first difference in RAM
	for frame := range job.Frames {
		inputs := job.Script(frame)
		if result.RAM != nil && result.RAM.First == nil {
			played = append(played, inputs)
		}
		err := cmp.Or(ctx.Err(), sides[0].Advance(inputs, true), sides[1].Advance(inputs, true))
		if err == nil {
			err = job.comparePictures(sides, frame, result.Picture)
		}
		if err == nil && result.RAM != nil {
			err = job.compareRAM(sides, frame, result.RAM)
		}
		if err == nil && result.State != nil {
			err = job.compareStates(sides, frame, result.State)
		}
		if err != nil {
			return result, fmt.Errorf("frame %d: %w", frame, err)
		}
		if job.Progress != nil {
			job.Progress(frame + 1)
		}
	}
	if !result.Picture.drawn && result.RAM == nil && result.State == nil {
		return result, errors.New("nothing to compare: no picture was drawn, and the two do not show work RAM alike; try more --frames")
	}
	result.Equal = result.Picture.First == nil && cmp.Or(result.RAM, result.State, &PartDiff{}).First == nil
	if result.RAM != nil && result.RAM.First != nil {
		err = result.RAM.First.FindWriters(ctx, job.sides()[1], opponent, played)
	}
	return result, err
}

// begin settles which parts can be compared.
func (j CoreDiffJob) begin(sides [2]sim.Instance) (CoreDiff, error) {
	result := CoreDiff{Game: j.Core.Description, Frames: j.Frames, Picture: &PartDiff{}}
	core := sides[0].(*libretro.Instance)
	hasRAM := core.RAMSize() > 0
	if j.Other != nil {
		result.Other = &j.Other.Description
		hasRAM = hasRAM && core.RAMSize() == sides[1].(*libretro.Instance).RAMSize()
		if !hasRAM && result.Game.Core.Name == result.Other.Core.Name {
			result.State = &PartDiff{}
		}
	}
	if hasRAM {
		result.RAM = &PartDiff{}
	}
	if !hasRAM || j.Core.Cartridge == nil || j.Core.Start.State != nil {
		return result, nil
	}
	// What a SNES's RAM holds at power-on is each emulator's free choice.
	theirs, err := sides[1].Memory(wram)
	return result, cmp.Or(err, core.SetRAM(theirs))
}

// count notes a frame that differs, and returns an explanation to fill in if it is the first.
func (p *PartDiff) count(sides [2]string, frame int, part string) *desync.Explanation {
	p.Differing, p.Last = p.Differing+1, frame
	if p.First != nil {
		return nil
	}
	p.First = desync.Between(sides, frame-1, frame, []string{part})
	return p.First
}

func (j CoreDiffJob) compareRAM(sides [2]sim.Instance, frame int, part *PartDiff) error {
	a, errA := sides[0].Memory(wram)
	b, errB := sides[1].Memory(wram)
	if err := cmp.Or(errA, errB); err != nil || bytes.Equal(a, b) {
		return err
	}
	e := part.count(j.sides(), frame, wram)
	if e == nil {
		return nil
	}
	e.List(libretro.DiffBytes(wram, a, b, nil), j.Limit)
	return j.leave(e, frame, wram, [2][]byte{a, b})
}

func (j CoreDiffJob) compareStates(sides [2]sim.Instance, frame int, part *PartDiff) error {
	a, errA := sides[0].(*libretro.Instance).State(sim.Live)
	b, errB := sides[1].(*libretro.Instance).State(sim.Live)
	differences := libretro.DiffBytes(host.StatePart, a.Bytes, b.Bytes, j.Core.Description.Core.Exclude)
	if err := cmp.Or(errA, errB); err != nil || differences == nil {
		return err
	}
	if e := part.count(j.sides(), frame, host.StatePart); e != nil {
		e.List(differences, j.Limit)
	}
	return nil
}

func (j CoreDiffJob) comparePictures(sides [2]sim.Instance, frame int, part *PartDiff) error {
	a, errA := sides[0].Picture()
	b, errB := sides[1].Picture()
	if err := cmp.Or(errA, errB); err != nil {
		return err
	}
	part.drawn = part.drawn || a.Width > 0 || b.Width > 0
	// A core may bring no picture at first, but one that never does is unlike one that draws.
	if (a.Width == 0 || b.Width == 0) && frame < j.Frames-1 {
		return nil
	}
	first, second := libretro.AppendBGR555(nil, a), libretro.AppendBGR555(nil, b)
	if a.Width == b.Width && slices.Equal(first, second) {
		return nil
	}
	e := part.count(j.sides(), frame, partPicture)
	switch {
	case e == nil:
		return nil
	case a.Width == 0 || b.Width == 0:
		e.Notef("  only one of them has drawn a picture")
		return nil
	case a.Width != b.Width || a.Height != b.Height:
		e.Notef("  they are %dx%d and %dx%d; a --core-option may turn a filter or a crop off", a.Width, a.Height, b.Width, b.Height)
	default:
		describePixels(e, first, second, a.Width)
	}
	var encoded [2]bytes.Buffer
	if err := cmp.Or(png.Encode(&encoded[0], a.Image()), png.Encode(&encoded[1], b.Image())); err != nil {
		return err
	}
	return j.leave(e, frame, "png", [2][]byte{encoded[0].Bytes(), encoded[1].Bytes()})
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

func (j CoreDiffJob) leave(e *desync.Explanation, frame int, extension string, contents [2][]byte) error {
	if j.Folder == "" {
		return nil
	}
	err := os.MkdirAll(j.Folder, 0o777)
	for i, side := range j.sides() {
		path := filepath.Join(j.Folder, fmt.Sprintf("%s-frame%d.%s", strings.ReplaceAll(side, " ", ""), frame, extension))
		err = cmp.Or(err, files.Write(path, contents[i]))
		e.Notef("  wrote %s", path)
	}
	return err
}

// Write prints the comparison for a person.
func (d CoreDiff) Write(w io.Writer) {
	heading, unseen := fmt.Sprintf("%s against the built-in machine", d.Game), "not shown by this core"
	if d.Other != nil {
		heading, unseen = fmt.Sprintf("core A, %s, against core B, %s", d.Game, d.Other), "not shown alike by both cores"
	}
	fmt.Fprintf(w, "%s, %d frames\n", heading, d.Frames)
	for i, part := range []*PartDiff{d.Picture, d.RAM, d.State} {
		switch name := [...]string{"picture", "work RAM", host.StatePart}[i]; {
		case part == nil && name == host.StatePart:
		case part == nil:
			fmt.Fprintf(w, "%s: %s\n", name, unseen)
		case part == d.Picture && !part.drawn:
			fmt.Fprintf(w, "%s: drawn by neither\n", name)
		case part.First == nil:
			fmt.Fprintf(w, "%s: the same after every frame\n", name)
		default:
			fmt.Fprintf(w, "%s: differs after %d frames, the last being %d\n", name, part.Differing, part.Last)
			part.First.Write(w)
		}
	}
}
