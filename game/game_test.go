package game_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"
	"testing"

	"github.com/snesbench/snesbench/game"
	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/pkg/machine"
)

// Words of work RAM, as in src/memory.s. Player 2's follows player 1's.
const (
	lateFrames = 0x02
	history    = 0x04
	health     = 0x08
	wins       = 0x0C
	rounds     = 0x10
)

const (
	bootFrames = 8
	maxHealth  = 96
)

// The buttons, from the highest bit of a pad's word down.
var buttons = []string{"B", "Y", "Select", "Start", "Up", "Down", "Left", "Right", "A", "X", "L", "R"}

func pad(names ...string) (word uint16) {
	for _, name := range names {
		word |= 0x8000 >> slices.Index(buttons, name)
	}
	return word
}

type console struct {
	*machine.Machine
	t *testing.T
}

func powerOn(t *testing.T) console {
	t.Helper()
	cartridge, err := machine.ParseCartridge(game.ROM())
	if err != nil {
		t.Fatal(err)
	}
	m, err := machine.New(cartridge, machine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return console{m, t}
}

// hold runs the frames and draws only the last.
func (c console) hold(frames int, p1, p2 uint16) {
	for range frames - 1 {
		c.RunSilentFrame(p1, p2)
	}
	c.RunFrame(p1, p2)
}

func (c console) memory(name string) []byte {
	c.t.Helper()
	data, err := c.Memory(name)
	if err != nil {
		c.t.Fatal(err)
	}
	return data
}

func (c console) word(address int) uint16 {
	return binary.LittleEndian.Uint16(c.memory("wram")[address:])
}

func TestHeaderChecksumIsRight(t *testing.T) {
	const complementOffset, checksumOffset = 0x7FDC, 0x7FDE
	rom := game.ROM()
	var sum uint16
	for _, b := range rom {
		sum += uint16(b)
	}
	checksum, complement := binary.LittleEndian.Uint16(rom[checksumOffset:]), binary.LittleEndian.Uint16(rom[complementOffset:])
	if checksum != sum || complement != ^sum {
		t.Errorf("checksum %04x and complement %04x, but the bytes add up to %04x", checksum, complement, sum)
	}
}

func TestROMIsACopy(t *testing.T) {
	changed := game.ROM()
	changed[0]++
	if bytes.Equal(changed, game.ROM()) {
		t.Error("a caller can change the embedded ROM")
	}
}

// The CRC is Snes9x's for the same frames and pads; a new ROM needs it taken again.
func TestPictureIsTheSameAsOnSnes9x(t *testing.T) {
	const want uint32 = 0x243f6db1
	c := powerOn(t)
	c.hold(600, 0xc1d0, 0xd2f0)
	if got := c.Picture().CRC(); got != want {
		t.Errorf("picture CRC %08x, want %08x", got, want)
	}
}

func TestEveryButtonShowsActsAndLasts(t *testing.T) {
	const heldFrames, laterFrames = 4, 8
	c := powerOn(t)
	c.hold(bootFrames+10, 0, 0)
	start := c.NewSnapshot()
	c.Save(start)

	type outcome struct{ picture, sprites, history string }
	try := func(pads [2]uint16) (o outcome) {
		c.Load(start)
		c.hold(heldFrames, pads[0], pads[1])
		o.picture = fmt.Sprint(c.Picture().CRC())
		o.sprites = string(c.memory("oam")) + string(c.memory("cgram"))
		c.hold(laterFrames, 0, 0)
		o.history = fmt.Sprint(c.word(history), c.word(history+2))
		return o
	}

	seen := map[string]outcome{"no button": try([2]uint16{})}
	for player := range 2 {
		for _, button := range buttons {
			var pads [2]uint16
			pads[player] = pad(button)
			name, got := fmt.Sprintf("player %d's %s", player+1, button), try(pads)
			for otherName, other := range seen {
				if got.picture == other.picture {
					t.Errorf("%s shows the same picture as %s", name, otherName)
				}
				if got.sprites == other.sprites {
					t.Errorf("%s does the same to the sprites as %s", name, otherName)
				}
				if got.history == other.history {
					t.Errorf("%s leaves the same work RAM as %s", name, otherName)
				}
			}
			seen[name] = got
		}
	}
}

func TestMusicPlaysAndAShotIsHeard(t *testing.T) {
	c := powerOn(t)
	c.hold(60, 0, 0)
	start := c.NewSnapshot()
	c.Save(start)
	c.hold(5, 0, 0)
	music := slices.Clone(c.Sound())
	if peak := slices.Max(music); peak < 1000 {
		t.Errorf("the music peaks at %d", peak)
	}
	for _, pads := range [][2]uint16{{pad("B"), 0}, {0, pad("B")}} {
		c.Load(start)
		c.hold(5, pads[0], pads[1])
		if slices.Equal(c.Sound(), music) {
			t.Errorf("pads %04x make no sound", pads)
		}
	}
}

func TestAKnockoutWinsTheRoundAndTheNextStarts(t *testing.T) {
	c := powerOn(t)
	for frame := 0; c.word(rounds) < 2; frame++ {
		if frame == 1500 {
			t.Fatalf("no second round; player 1 has %d health", c.word(health))
		}
		c.RunSilentFrame(0, pad("A", "B", "Y"))
	}
	if one, two := c.word(wins), c.word(wins+2); one != 0 || two != 1 {
		t.Errorf("wins are %d to %d, want 0 to 1", one, two)
	}
	if got := c.word(health); got < maxHealth/2 {
		t.Errorf("player 1 starts the round with %d health", got)
	}
}

func TestARoundLeftAloneEndsInADraw(t *testing.T) {
	fixtures.SkipUnlessLong(t)
	c := powerOn(t)
	c.hold(63*60, 0, 0)
	if got, won := c.word(rounds), c.word(wins)+c.word(wins+2); got != 2 || won != 0 {
		t.Errorf("round %d with %d wins, want round 2 with none", got, won)
	}
}

func TestMashingNeverFreezesOrLags(t *testing.T) {
	const framesBetweenLooks = 10
	frames := 900
	if fixtures.Long() {
		frames = 36_000
	}
	c := powerOn(t)
	c.hold(bootFrames, 0, 0)
	random := uint32(1)
	for frame := 0; frame < frames; frame += framesBetweenLooks {
		before := c.Picture().CRC()
		random = random*1664525 + 1013904223
		attacks := pad("A", "B", "Y")
		c.hold(framesBetweenLooks, uint16(random>>16)&^15|attacks, uint16(random>>4)&^15|attacks)
		if c.Picture().CRC() == before {
			t.Fatalf("the picture froze at frame %d", frame)
		}
	}
	if late := c.word(lateFrames); late != 0 {
		t.Errorf("%d frames were late", late)
	}
	if got := int(c.word(rounds)); got <= frames/900 {
		t.Errorf("only %d rounds in %d frames", got, frames)
	}
}
