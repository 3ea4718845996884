package libretro

import (
	"fmt"
	"math/bits"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/libretro/host"
)

// Quirks are those that a game's core declares, or none for any other game.
func Quirks(game *sim.Game) host.Quirks {
	if b, ok := game.Backend.(*backend); ok {
		return b.started.Quirks
	}
	return 0
}

// Admissions puts the quirks that limit a core's use into words, each to follow "the core".
func Admissions(quirks host.Quirks) (admissions []string) {
	for _, known := range []struct {
		quirk   host.Quirks
		meaning string
	}{
		{host.Incomplete, "are incomplete, and not to be relied on for netplay (INCOMPLETE)"},
		{host.SingleSession, "load only in the single session that saved them, so its state files are of no use (SINGLE_SESSION)"},
		{host.EndianDependent, "do not load on a processor of the other byte order (ENDIAN_DEPENDENT)"},
		{host.PlatformDependent, "do not load on another platform (PLATFORM_DEPENDENT)"},
	} {
		if quirks&known.quirk != 0 {
			admissions = append(admissions, "declares that its states "+known.meaning)
		}
	}
	return admissions
}

// noteTiming keeps the first frame rate that a running core changes to.
func (b *backend) noteTiming(now host.Timing) {
	if b.started != nil && now.FPS != b.started.FPS {
		b.laterFPS.CompareAndSwap(nil, new(now.FPS))
	}
}

// Warnings implements sim.Warner.
func (b *backend) Warnings() (warnings []string) {
	for _, admission := range Admissions(b.started.Quirks & (host.Incomplete | host.SingleSession)) {
		warnings = append(warnings, "the core "+admission)
	}
	if b.builtIn && b.content.snes {
		warnings = append(warnings, sim.BuiltInWarnings(b.players)...)
	}
	if named := b.started.NamedPads; b.players > pad.MinPlayers && named > 0 && named < b.players {
		warnings = append(warnings, fmt.Sprintf("the core names buttons for only %d pads, so it probably ignores the last %d of the %d players", named, b.players-named, b.players))
	}
	if asked := bits.Len32(b.askedPads.Load()); b.players > pad.MinPlayers && asked < b.players {
		warnings = append(warnings, fmt.Sprintf("the core never asked for the pads of the last %d of the %d players: either it or the game does not read them", b.players-asked, b.players))
	}
	if b.started.PortEach {
		warnings = append(warnings, fmt.Sprintf("the core has no multitap, so each of the %d players has a pad in a port of its own: see its --core-option if the game finds fewer", b.players))
	}
	if fps := b.laterFPS.Load(); fps != nil {
		warnings = append(warnings, fmt.Sprintf("the core changed from %g to %g frames a second as it ran, but times, figures and video keep the first rate", b.started.FPS, *fps))
	}
	return warnings
}
