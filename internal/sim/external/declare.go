package external

import (
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/program"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/clock"
)

var declarationKeys = []string{"rate", "players", "input", "button", "axis", "can"}

// What a game may say that it can do.
const (
	canFields  = "fields"
	canPicture = "picture"
	canState   = "state"
	canFlip    = "flip"
	canTime    = "time"
)

var abilities = []string{canFields, canPicture, canState, canFlip, canTime}

// declared is what a game's hello says.
type declared struct {
	rate        clock.Rate
	least, most int
	controls    input.Controls
	can         map[string]bool
	// taken has the bits of the input that a button or an axis has claimed.
	taken [pad.MaxBytes]byte
}

func declare(lines []program.Line) (declared, error) {
	d := declared{
		rate: clock.Rate{Ticks: 60, Seconds: 1}, least: pad.MinPlayers, most: pad.MinPlayers,
		controls: input.Controls{Bytes: 2}, can: map[string]bool{},
	}
	readers := map[string]func(words []string) error{
		"rate": d.readRate, "players": d.readPlayers, "input": d.readInput, "button": d.readButton, "axis": d.readAxis, "can": d.readCan,
	}
	for _, line := range lines {
		if err := readers[line.Verb](strings.Fields(strings.ToLower(line.Text))); err != nil {
			return d, fmt.Errorf("declared %.100q, but %w", line, err)
		}
	}
	if beyond := slices.IndexFunc(d.taken[d.controls.Bytes:], func(bits byte) bool { return bits != 0 }); beyond >= 0 {
		return d, fmt.Errorf("declared a control in byte %d of an input of %d bytes, which count from 0", d.controls.Bytes+beyond, d.controls.Bytes)
	}
	return d, nil
}

// number reads a word that is there, and in range.
func number(words []string, index, low, high int) (int, bool) {
	if index >= len(words) {
		return 0, false
	}
	n, err := strconv.Atoi(words[index])
	return n, err == nil && n >= low && n <= high
}

// The longest rate keeps the lab's arithmetic on time within 64 bits.
var rateForm = regexp.MustCompile(`^(\d{1,4}(\.\d{1,6})?|[1-9]\d{0,8}/[1-9]\d{0,6})$`)

func (d *declared) readRate(words []string) error {
	const slowest, fastest = 1, 1000
	if len(words) == 1 && rateForm.MatchString(words[0]) {
		if rate, ok := new(big.Rat).SetString(words[0]); ok && rate.Cmp(big.NewRat(slowest, 1)) >= 0 && rate.Cmp(big.NewRat(fastest, 1)) <= 0 {
			d.rate = clock.Rate{Ticks: rate.Num().Int64(), Seconds: rate.Denom().Int64()}
			return nil
		}
	}
	return fmt.Errorf("a rate is from %d to %d frames a second, such as 60, 59.94 (up to 6 decimals, after a point) or 60000/1001", slowest, fastest)
}

func (d *declared) readPlayers(words []string) error {
	// A game that one can play alone may say so.
	least, okLeast := number(words, 0, 1, pad.MaxPlayers)
	most, okMost := number(words, max(len(words)-1, 0), max(least, pad.MinPlayers), pad.MaxPlayers)
	if !okLeast || !okMost || len(words) > 2 {
		return fmt.Errorf("that should be the fewest and the most players, from %d to %d", pad.MinPlayers, pad.MaxPlayers)
	}
	d.least, d.most = max(least, pad.MinPlayers), most
	return nil
}

func (d *declared) seats(players int) error {
	switch {
	case players >= d.least && players <= d.most:
		return nil
	case d.least == d.most:
		return fmt.Errorf("is for %d players, not %d: give --players %[1]d, or have it declare `players MIN MAX`", d.least, players)
	}
	return fmt.Errorf("is for %d to %d players, not %d: give --players", d.least, d.most, players)
}

func (d *declared) readInput(words []string) error {
	bytes, ok := number(words, 0, 1, pad.MaxBytes)
	if !ok || len(words) > 1 {
		return fmt.Errorf("an input has from 1 to %d bytes", pad.MaxBytes)
	}
	d.controls.Bytes = bytes
	return nil
}

func (d *declared) readCan(words []string) error {
	for _, word := range words {
		if !slices.Contains(abilities, word) {
			return fmt.Errorf("the words after `can` are %s", strings.Join(abilities, ", "))
		}
		d.can[word] = true
	}
	return nil
}

func (d *declared) lacks() (lacks []sim.Lack) {
	if !d.can[canPicture] {
		lacks = append(lacks, sim.NoPicture)
	}
	if !d.can[canState] {
		lacks = append(lacks, sim.NoStateFiles)
	}
	if !d.can[canFlip] {
		lacks = append(lacks, sim.NoBitFlips)
	}
	return lacks
}

func padButtons(names []string) (bits []uint16, err error) {
	for _, name := range names {
		i := slices.Index(pad.Names[:], name)
		if i < 0 {
			return nil, fmt.Errorf("a pad's buttons are %s", strings.Join(pad.Names[:], ", "))
		}
		bits = append(bits, pad.B>>i)
	}
	return bits, nil
}

func (d *declared) claim(at int, bits byte) error {
	if d.taken[at]&bits != 0 {
		return fmt.Errorf("another control is in that part of byte %d", at)
	}
	d.taken[at] |= bits
	return nil
}

func (d *declared) readButton(words []string) error {
	at, okByte := number(words, 0, 0, pad.MaxBytes-1)
	bit, okBit := number(words, 1, 0, 7)
	if !okByte || !okBit || len(words) != 3 {
		return errors.New("that should be `button BYTE BIT PAD`, such as `button 0 7 start`")
	}
	bits, err := padButtons(words[2:])
	if err != nil {
		return err
	}
	d.controls.Buttons = append(d.controls.Buttons, input.Button{Byte: at, Bit: bit, Pad: bits[0]})
	return d.claim(at, 1<<bit)
}

var axisTypes = map[string]input.Axis{
	"i8": {Size: 1, Signed: true, Limit: 1<<7 - 1}, "u8": {Size: 1, Limit: 1<<8 - 1},
	"i16": {Size: 2, Signed: true, Limit: 1<<15 - 1}, "u16": {Size: 2, Limit: 1<<16 - 1},
}

func (d *declared) readAxis(words []string) error {
	const fixedWords = 3
	if len(words) < fixedWords || axisTypes[words[1]].Size == 0 {
		return errors.New("that should be `axis BYTE TYPE LIMIT PAD...` with the type i8, u8, i16 or u16, such as `axis 2 i8 127 left right`")
	}
	axis := axisTypes[words[1]]
	at, okByte := number(words, 0, 0, pad.MaxBytes-axis.Size)
	limit, okLimit := number(words, 2, 1, int(axis.Limit))
	if !okByte || !okLimit {
		return fmt.Errorf("such an axis begins in a byte from 0 to %d, and has a limit from 1 to %d", pad.MaxBytes-axis.Size, axis.Limit)
	}
	switch bits, err := padButtons(words[fixedWords:]); {
	case err != nil:
		return err
	case len(bits) == 2 && axis.Signed:
		axis.Less, axis.More = bits[0], bits[1]
	case len(bits) == 1 && !axis.Signed:
		axis.More = bits[0]
	case len(bits) > 0:
		return errors.New("a signed axis takes two of the pad's buttons, and an unsigned one takes one")
	}
	axis.Byte, axis.Limit = at, int64(limit)
	d.controls.Axes = append(d.controls.Axes, axis)
	for i := range axis.Size {
		if err := d.claim(at+i, 0xff); err != nil {
			return err
		}
	}
	return nil
}
