// Package snes puts the built-in machine behind the lab's interface.
package snes

import (
	"encoding/hex"
	"errors"
	"fmt"
	"hash/crc32"
	"strings"
	"sync"

	"github.com/snesbench/snesbench/game"
	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/place"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine"
)

// Open loads the source's cartridge, or the built-in game if it names none. A
// nil region is the header's.
func Open(source sim.Source, region *clock.Region, sram []byte, players int) (*sim.Game, error) {
	cartridge, err := openCartridge(source)
	if err != nil {
		return nil, err
	}
	if region == nil {
		region = new(cartridge.Region())
	}
	var symbols *place.Symbols
	if source.ROM == "" {
		if symbols, err = builtInSymbols(); err != nil {
			return nil, err
		}
	}
	if source.Date != "" && !cartridge.HasClock() {
		return nil, errors.New("the cartridge has no clock: leave out --date")
	}
	digest := cartridge.SHA256()
	game := &sim.Game{
		Description: sim.Description{
			Kind: sim.SNES, Title: cartridge.Title(), BuiltIn: source.ROM == "", Revision: machine.Revision,
			Region: region.String(), ROMSHA256: hex.EncodeToString(digest[:]), Console: source.Console,
		},
		Rate:      region.FrameRate(),
		Cartridge: &input.Game{SHA1: cartridge.SHA1(), SHA256: digest, CRC32: crc32.ChecksumIEEE(cartridge.ROM()), Region: *region},
		Places:    place.NewFinder(cartridge.Locate, symbols),
		Traits:    sim.Traits{HasReference: true, Observable: true},
		Backend:   backend{cartridge, region, sram, players, source},
		Found:     cartridge.FirmwareFiles(),
	}
	if firmware, ok := cartridge.FirmwareSHA256(); ok {
		game.Description.FirmwareSHA256 = hex.EncodeToString(firmware[:])
	}
	return game, nil
}

var builtInSymbols = sync.OnceValues(func() (*place.Symbols, error) { return place.ParseSymbols(game.Symbols()) })

func openCartridge(source sim.Source) (*machine.Cartridge, error) {
	if source.ROM == "" {
		return machine.ParseCartridge(game.ROM())
	}
	return machine.OpenCartridgeWithFirmware(source.ROM, source.Firmware)
}

type backend struct {
	cartridge *machine.Cartridge
	region    *clock.Region
	sram      []byte
	players   int
	source    sim.Source
}

func (b backend) Warnings() (warnings []string) {
	if b.source.ROM == "" {
		warnings = sim.BuiltInWarnings(b.players)
	}
	if note := b.cartridge.Note(); note != "" {
		warnings = append(warnings, note)
	}
	if _, needed := b.cartridge.FirmwareSHA256(); !needed && b.source.Firmware != "" {
		warnings = append(warnings, fmt.Sprintf("the cartridge (%s) needs no firmware, so %s is not used", b.cartridge.Board(), b.source.Firmware))
	}
	if size := b.cartridge.RAMSize(); b.source.SRAM != "" && len(b.sram) < size {
		warnings = append(warnings, fmt.Sprintf("%s has only %d of the %d bytes of the cartridge's RAM: it may be cut short, or another game's", b.source.SRAM, len(b.sram), size))
	}
	switch fromState := b.source.LoadState != ""; {
	case fromState && b.source.Date != "":
		warnings = append(warnings, "the state has its own time on the cartridge's clock, so --date is not used")
	case !fromState && b.source.SRAM != "" && b.source.Date == "" && b.cartridge.HasClock():
		warnings = append(warnings, "a battery save does not hold the time of the cartridge's clock, which starts in 2000: --date sets it, and a state keeps it")
	}
	return warnings
}

func (b backend) PowerOn(options sim.Options) (sim.Simulation, error) {
	date, err := startDate(b.source.Date)
	if err != nil {
		return nil, err
	}
	m, err := machine.New(b.cartridge, machine.Options{
		Region: b.region, Reference: options.Reference, Mute: options.Mute, SRAM: b.sram, Players: b.players,
		RAMFill: ramFill(b.source.RAMFill), SoundHz: b.source.SoundHz, Date: date,
	})
	if err != nil {
		return nil, err
	}
	return &instance{machine: m}, nil
}

func (backend) Diff(a, b []byte) ([]sim.Difference, error) { return Diff(a, b) }

// Diff lists where two state files differ. For a run of addresses it gives the
// values at the first.
func Diff(a, b []byte) ([]sim.Difference, error) {
	found, err := machine.DiffStateFiles(a, b)
	differences := make([]sim.Difference, len(found))
	for i, d := range found {
		field, more := d.Path, ""
		if d.Count > 1 {
			field, more = fmt.Sprintf("%s..%#x]", strings.TrimSuffix(field, "]"), d.Index+d.Count-1), " ..."
		}
		differences[i] = sim.Difference{Chip: d.Chip, Field: field, A: fmt.Sprintf("%#02x%s", d.A, more), B: fmt.Sprintf("%#02x%s", d.B, more)}
	}
	return differences, err
}

func (b backend) Adopt(state []byte) ([]byte, error) { return b.cartridge.AdoptStateFile(state) }
