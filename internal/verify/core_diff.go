package verify

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"image/png"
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

// CoreDiffJob is a libretro core to hold against another emulator, or one build of a game against another.
type CoreDiffJob struct {
	Core *sim.Game
	// Other is a second core, or nil for the built-in machine.
	Other *sim.Game
	// Firmware and Console are the built-in machine's.
	Firmware string
	Console  sim.Console
	// Builds says that the two are the old and the new build, on any one emulator.
	Builds bool
	Inputs playback.Feed
	// The frames from From up to Frames are compared.
	From, Frames int
	// Parts are those of DiffParts to compare, or nil for all that can be.
	Parts []string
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
	Other  *sim.Description `json:"other,omitempty"`
	Frames int              `json:"frames"`
	From   int              `json:"from,omitempty"`
	// FirstFrame is the first that leaves any part different.
	FirstFrame *int      `json:"first_frame,omitempty"`
	Picture    *PartDiff `json:"picture"`
	// Sound is compared only between builds.
	Sound *PartDiff `json:"sound,omitempty"`
	// RAM is nil unless both show a work RAM, of one size if both are cores.
	RAM *PartDiff `json:"ram"`
	// State takes the place of RAM for two builds of one core or program.
	State *PartDiff `json:"state,omitempty"`

	job CoreDiffJob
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

// DiffParts are what may be compared. The state of two builds of a core or a program stands in for their wram.
var DiffParts = []string{partPicture, partSound, wram}

func (j CoreDiffJob) part(name string) *PartDiff {
	if j.Parts != nil && !slices.Contains(j.Parts, name) {
		return nil
	}
	return &PartDiff{}
}

func (j CoreDiffJob) isProgram() bool { return j.Core.Description.Program != nil }

// sides name the two for people and in file names.
func (j CoreDiffJob) sides() [2]string {
	if j.Builds {
		return [2]string{"old", "new"}
	}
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
	builtIn, err := games.Open(sim.Source{
		ROM: j.Core.Source.ROM, SRAM: j.Core.Source.SRAM, Region: j.Core.Description.Region, Symbols: j.Core.Source.Symbols,
		Firmware: j.Firmware, Console: j.Console,
	})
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
	if job.From >= job.Frames {
		return result, fmt.Errorf("nothing to compare from frame %d, when the last is %d: give more --frames", job.From, job.Frames-1)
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
		const fields = 2 // of an interlaced picture
		inputs, shown := job.Inputs(frame), frame+fields > job.From
		if result.RAM != nil && result.RAM.First == nil {
			played = append(played, inputs.First)
		}
		err := cmp.Or(ctx.Err(), sim.Play(sides[0], inputs, shown), sim.Play(sides[1], inputs, shown))
		if err == nil && frame >= job.From {
			err = job.compare(sides, frame, &result)
		}
		if err != nil {
			return result, fmt.Errorf("frame %d: %w", frame, err)
		}
		if job.Progress != nil {
			job.Progress(frame + 1)
		}
	}
	if (result.Picture == nil || !result.Picture.drawn) && cmp.Or(result.Sound, result.RAM, result.State) == nil {
		return result, errors.New("nothing to compare: no picture was drawn, and the two do not show work RAM alike; try more --frames")
	}
	result.Equal = result.FirstFrame == nil
	if result.RAM != nil && result.RAM.First != nil {
		err = result.RAM.First.FindWriters(ctx, job.sides()[1], opponent, played)
	}
	return result, err
}

// compare holds the two against each other after a frame.
func (j CoreDiffJob) compare(sides [2]sim.Instance, frame int, result *CoreDiff) error {
	comparers := [...]func([2]sim.Instance, int, *PartDiff) error{j.comparePictures, j.compareSound, j.compareRAM, j.compareStates}
	for i, part := range result.parts() {
		if part == nil {
			continue
		}
		if err := comparers[i](sides, frame, part); err != nil {
			return err
		}
		if part.First != nil && result.FirstFrame == nil {
			result.FirstFrame = &frame
		}
	}
	return nil
}

func (d *CoreDiff) parts() [4]*PartDiff { return [...]*PartDiff{d.Picture, d.Sound, d.RAM, d.State} }

// begin settles which parts can be compared.
func (j CoreDiffJob) begin(sides [2]sim.Instance) (CoreDiff, error) {
	result := CoreDiff{Game: j.Core.Description, From: j.From, Frames: j.Frames, Picture: j.part(partPicture), job: j}
	if j.isProgram() {
		return j.beginPrograms(result)
	}
	if j.Builds && sides[0].SampleRate() > 0 {
		result.Sound = j.part(partSound)
	}
	if j.Other != nil {
		result.Other = &j.Other.Description
	}
	core, isCore := sides[0].(*libretro.Instance)
	hasRAM := !isCore || core.RAMSize() > 0
	if isCore && j.Other != nil {
		hasRAM = hasRAM && core.RAMSize() == sides[1].(*libretro.Instance).RAMSize()
		if !hasRAM && result.Game.Core.Name == result.Other.Core.Name {
			result.State = j.part(wram)
		}
	}
	if hasRAM {
		result.RAM = j.part(wram)
	}
	if !isCore || !hasRAM || j.Core.Cartridge == nil || j.Core.Start.State != nil {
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

func (j CoreDiffJob) compareSound(sides [2]sim.Instance, frame int, part *PartDiff) error {
	a, errA := sides[0].Sound()
	b, errB := sides[1].Sound()
	if !slices.Equal(a, b) {
		part.count(j.sides(), frame, partSound)
	}
	return cmp.Or(errA, errB)
}

func (j CoreDiffJob) compareStates(sides [2]sim.Instance, frame int, part *PartDiff) error {
	if j.isProgram() {
		return j.compareSights(sides, frame, part)
	}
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
	// Emulators widen a console's colours each in its own way, but every bit of a program's counts.
	var first, second []uint16
	if !j.isProgram() {
		first, second = libretro.AppendBGR555(nil, a), libretro.AppendBGR555(nil, b)
	}
	if a.Width == b.Width && slices.Equal(first, second) && (!j.isProgram() || slices.Equal(a.RGB888, b.RGB888)) {
		return nil
	}
	e := part.count(j.sides(), frame, partPicture)
	switch {
	case e == nil:
		return nil
	case a.Width == 0 || b.Width == 0:
		e.Notef("  only one of them has drawn a picture")
		return nil
	case j.isProgram() && a.Width == b.Width && a.Height == b.Height:
		describePixels(e, a.RGB888, b.RGB888, a.Width, "#%06x")
	case j.isProgram():
		e.Notef("  they are %dx%d and %dx%d", a.Width, a.Height, b.Width, b.Height)
	case a.Width != b.Width || a.Height != b.Height:
		e.Notef("  they are %dx%d and %dx%d; a --core-option may turn a filter or a crop off", a.Width, a.Height, b.Width, b.Height)
	default:
		describePixels(e, first, second, a.Width, "%#04x")
	}
	var encoded [2]bytes.Buffer
	if err := cmp.Or(png.Encode(&encoded[0], a.Image()), png.Encode(&encoded[1], b.Image())); err != nil {
		return err
	}
	return j.leave(e, frame, "png", [2][]byte{encoded[0].Bytes(), encoded[1].Bytes()})
}

func describePixels[Pixel uint16 | uint32](e *desync.Explanation, a, b []Pixel, width int, format string) {
	var box image.Rectangle
	count := 0
	for i := range a {
		if a[i] == b[i] {
			continue
		}
		x, y := i%width, i/width
		if box, count = box.Union(image.Rect(x, y, x+1, y+1)), count+1; count == 1 {
			e.Differences = []sim.Difference{{
				Chip: partPicture, Field: fmt.Sprintf("pixel[%d,%d]", x, y), A: fmt.Sprintf(format, a[i]), B: fmt.Sprintf(format, b[i]),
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
