package verify

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"hash/crc32"
	"slices"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/libretro"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// words is a column of 32-bit values, one a frame. As text it is 8 hex digits each.
type words []uint32

const wordBytes = 4

func (w words) MarshalText() ([]byte, error) {
	raw, err := binary.Append(nil, binary.BigEndian, []uint32(w))
	return hex.AppendEncode(nil, raw), err
}

func (w *words) UnmarshalText(text []byte) error {
	raw, err := hex.AppendDecode(nil, text)
	if err != nil || len(raw)%wordBytes != 0 {
		return errors.New("a column is not 8 hex digits a frame")
	}
	*w = make(words, len(raw)/wordBytes)
	_, err = binary.Decode(raw, binary.BigEndian, []uint32(*w))
	return err
}

// chipColumn is the low half of a chip's checksum before each frame, and at the end.
type chipColumn struct {
	Name string `json:"name"`
	Sums words  `json:"sums"`
}

// trace is what a run went through.
type trace struct {
	Chips []chipColumn `json:"chips"`
	// Pictures and Sounds are the CRC-32 of each frame's output.
	Pictures words              `json:"pictures"`
	Sounds   words              `json:"sounds"`
	Final    telemetry.Checksum `json:"final_checksum"`
	// woven marks the pictures that hold a field of the frame before as well.
	woven []bool
	// For a core, levels describe the sound, and repeated marks frames that brought no picture.
	levels   []soundLevel
	repeated []bool
}

func (t *trace) addState(instance sim.Instance) error {
	chips, err := instance.Chips(sim.Live)
	if err != nil {
		return err
	}
	if t.Chips == nil {
		t.Chips = make([]chipColumn, len(chips))
	}
	for i, chip := range chips {
		t.Chips[i] = chipColumn{chip.Name, append(t.Chips[i].Sums, uint32(chip.Checksum))}
	}
	return nil
}

// tallestField is the height above which a picture is two interlaced fields.
const tallestField = 256

func (t *trace) addOutput(instance sim.Instance) error {
	picture, err := instance.Picture()
	if err != nil && !errors.Is(err, sim.NoPicture) {
		return err
	}
	t.Pictures, t.woven = append(t.Pictures, picture.CRC()), append(t.woven, picture.Height > tallestField)
	sound, err := instance.Sound()
	if err != nil {
		return err
	}
	if core, ok := instance.(*libretro.Instance); ok {
		sound = core.OwnSound() // resampled sound depends on the frames heard before
		t.levels, t.repeated = append(t.levels, levelOf(sound)), append(t.repeated, core.Repeated())
	}
	raw, err := binary.Append(nil, binary.LittleEndian, sound)
	t.Sounds = append(t.Sounds, crc32.ChecksumIEEE(raw))
	return err
}

// Divergence is the first frame on which one part of two runs differs.
type Divergence struct {
	// Part is a chip's name, "picture" or "sound".
	Part  string `json:"part"`
	Frame int    `json:"frame"`
}

// The parts that are output and not state.
const (
	partPicture = "picture"
	partSound   = "sound"
)

func (d Divergence) isState() bool { return d.Part != partPicture && d.Part != partSound }

// compare lists the parts that differ over the frames that both traces have,
// earliest first. With skipWoven, interlaced pictures are not compared: their
// older field is output of an earlier frame, which no state holds.
func compare(a, b *trace, skipWoven bool) []Divergence {
	var found []Divergence
	scan := func(part string, x, y words) {
		for frame := range min(len(x), len(y)) {
			excused := skipWoven && part == partPicture && (a.woven[frame] || b.woven[frame])
			if x[frame] != y[frame] && !excused {
				found = append(found, Divergence{part, frame})
				return
			}
		}
	}
	for _, chip := range a.Chips {
		if i := slices.IndexFunc(b.Chips, func(c chipColumn) bool { return c.Name == chip.Name }); i >= 0 {
			scan(chip.Name, chip.Sums, b.Chips[i].Sums)
		} else {
			found = append(found, Divergence{chip.Name, 0})
		}
	}
	scan(partPicture, a.Pictures, b.Pictures)
	scan(partSound, a.Sounds, b.Sounds)
	slices.SortStableFunc(found, func(x, y Divergence) int { return x.Frame - y.Frame })
	return found
}

// firstState gives the first frame whose states differ and the chips that
// differ on it, or no chips if only outputs differ.
func firstState(found []Divergence) (frame int, chips []string) {
	for _, d := range found {
		if d.isState() && (chips == nil || d.Frame == frame) {
			frame, chips = d.Frame, append(chips, d.Part)
		}
	}
	return frame, chips
}

// column is the sums of a chip, or nil if there is no such chip.
func (t *trace) column(part string) words {
	if i := slices.IndexFunc(t.Chips, func(c chipColumn) bool { return c.Name == part }); i >= 0 {
		return t.Chips[i].Sums
	}
	return nil
}
