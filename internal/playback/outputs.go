package playback

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/inspect"
	"github.com/snesbench/snesbench/internal/sim"
)

// Outputs are the files to write. An empty path asks for nothing.
type Outputs struct {
	Screenshot   string // the last picture, in the format of its ending
	PictureCRCs  string // a line a frame
	ContactSheet string // pictures from the whole play, in one PNG
	WAV          string
	Inputs       string // an inputs file
	State        string // the final state
	Dumps        []Dump
	Inside       inspect.Request
}

// Dump asks for a memory's final contents.
type Dump struct{ Memory, Path string }

const batteryMemory = "sram"

// ErrNoSound refuses a WAV file.
var ErrNoSound = errors.New("this game has no sound")

// ParseDump reads "wram=FILE".
func ParseDump(text string) (Dump, error) {
	memory, path, _ := strings.Cut(text, "=")
	if memory == "" || path == "" {
		return Dump{}, fmt.Errorf("%q is not MEMORY=FILE, such as wram=wram.bin", text)
	}
	return Dump{strings.ToLower(memory), path}, nil
}

// Paths are those of the files that are asked for.
func (o Outputs) Paths() []string {
	paths := []string{o.Screenshot, o.ContactSheet, o.PictureCRCs, o.WAV, o.Inputs, o.State, o.Inside.Trace, o.Inside.WatchFile}
	for _, dump := range o.Dumps {
		paths = append(paths, dump.Path)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// Check finds, before any work is done, an output that could not be written, or
// that would replace another, a file of the game or one of the files to keep. A
// later state or battery save may take the place of the one that was loaded.
func (o Outputs) Check(game sim.Source, keep ...string) error {
	notState, notSave := o, o
	notState.State = ""
	notSave.Dumps = slices.DeleteFunc(slices.Clone(o.Dumps), func(dump Dump) bool { return dump.Memory == batteryMemory })
	return cmp.Or(
		files.CheckOutputs(o.Paths(), append(game.Files(), keep...)...),
		files.CheckOutputs(notState.Paths(), game.LoadState),
		files.CheckOutputs(notSave.Paths(), game.SRAM),
	)
}

// CheckStateEnding refuses a name that promises something other than a state file.
func CheckStateEnding(path string) error { return files.CheckEnding(path, "a state file", ".state") }

// checkLacks refuses before the play what would fail only after it.
func (o Outputs) checkLacks(game *sim.Game) error {
	return cmp.Or(game.Needs(o.State != "", sim.NoStateFiles), game.Needs(o.Screenshot+o.PictureCRCs != "", sim.NoPicture))
}

// checkAgainst refuses what the game cannot give, and a name that promises another format.
func (o Outputs) checkAgainst(instance sim.Instance) error {
	if o.WAV != "" && instance.SampleRate() == 0 {
		return ErrNoSound
	}
	for _, dump := range o.Dumps {
		var own []string
		if dump.Memory == batteryMemory {
			own = []string{".srm"}
		}
		_, err := instance.Memory(dump.Memory)
		if err := cmp.Or(err, files.CheckEnding(dump.Path, "the bare bytes of "+dump.Memory, append(own, ".bin")...)); err != nil {
			return err
		}
	}
	return cmp.Or(
		files.CheckEnding(o.Screenshot, "a picture", ".png", ".jpg", ".jpeg", ".bmp"),
		files.CheckEnding(o.ContactSheet, "a picture as PNG", ".png"),
		files.CheckEnding(o.PictureCRCs, "a list of CRCs as text", ".txt", ".csv", ".tsv"),
		files.CheckEnding(o.WAV, "sound as WAV", ".wav"),
		files.CheckEnding(o.Inputs, "an inputs file, as text", ".txt"),
		CheckStateEnding(o.State),
	)
}
