// Package snes puts the built-in machine behind the lab's interface.
package snes

import (
	"encoding/hex"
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

// Open loads the cartridge at a path, or the built-in game if that is empty. A
// nil region is the header's.
func Open(path string, region *clock.Region, sram []byte, players int, console sim.Console) (*sim.Game, error) {
	cartridge, err := openCartridge(path)
	if err != nil {
		return nil, err
	}
	if region == nil {
		region = new(cartridge.Region())
	}
	var symbols *place.Symbols
	if path == "" {
		if symbols, err = builtInSymbols(); err != nil {
			return nil, err
		}
	}
	digest := cartridge.SHA256()
	return &sim.Game{
		Description: sim.Description{
			Kind: sim.SNES, Title: cartridge.Title(), BuiltIn: path == "", Revision: machine.Revision,
			Region: region.String(), ROMSHA256: hex.EncodeToString(digest[:]), Console: console,
		},
		Rate:      region.FrameRate(),
		Cartridge: &input.Game{SHA1: cartridge.SHA1(), SHA256: digest, CRC32: crc32.ChecksumIEEE(cartridge.ROM()), Region: *region},
		Places:    place.NewFinder(cartridge.Locate, symbols),
		Traits:    sim.Traits{HasReference: true, Observable: true},
		Backend:   backend{cartridge, region, sram, players, path == "", console},
	}, nil
}

var builtInSymbols = sync.OnceValues(func() (*place.Symbols, error) { return place.ParseSymbols(game.Symbols()) })

func openCartridge(path string) (*machine.Cartridge, error) {
	if path == "" {
		return machine.ParseCartridge(game.ROM())
	}
	return machine.OpenCartridge(path)
}

type backend struct {
	cartridge *machine.Cartridge
	region    *clock.Region
	sram      []byte
	players   int
	builtIn   bool
	console   sim.Console
}

func (b backend) Warnings() []string {
	if b.builtIn {
		return sim.BuiltInWarnings(b.players)
	}
	if note := b.cartridge.Note(); note != "" {
		return []string{note}
	}
	return nil
}

func (b backend) PowerOn(options sim.Options) (sim.Simulation, error) {
	m, err := machine.New(b.cartridge, machine.Options{
		Region: b.region, Reference: options.Reference, SRAM: b.sram, Players: b.players,
		RAMFill: ramFill(b.console.RAMFill), SoundHz: b.console.SoundHz,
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
