// Package libretro puts any libretro core behind the lab's interface. Each
// instance is a child process (package host), where its snapshots stay too.
package libretro

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/libretro/host"
	"github.com/snesbench/snesbench/pkg/clock"
)

// Revision rises whenever the host changes what a core computes, or how its
// checksum is made.
const Revision = 1

// ErrUnsupported is what opening a core gives in a build that cannot.
var ErrUnsupported = errors.New("this build cannot load libretro cores: --core needs one for amd64 or arm64 on Linux, macOS or Windows, made without -tags nocores")

// rateSeconds is the denominator that makes a core's frame rate into a fraction.
const rateSeconds = 1_000_000

// Open starts a core once, to learn what it is and that it can run the content.
// Without a ROM, a SNES core runs the built-in game.
func Open(source sim.CoreSource, rom string, sram []byte, players int) (*sim.Game, error) {
	if !host.Supported {
		return nil, ErrUnsupported
	}
	library, err := digestFile(source.Path)
	if err != nil {
		return nil, fmt.Errorf("the core: %w", err)
	}
	b := &backend{source: source, sram: sram, players: players, builtIn: rom == ""}
	if b.path, err = filepath.Abs(source.Path); err != nil {
		return nil, err
	}
	if b.system, err = systemFolder(source.System, rom); err != nil {
		return nil, err
	}
	probe, err := b.launch(func(core *host.Library) (err error) {
		b.content, err = openContent(rom, core)
		return err
	})
	if err != nil {
		return nil, err
	}
	started, region, size := probe.started, clock.NTSC, probe.StateSize()
	// Many cores settle their rates in their first frame.
	err = probe.Advance(sim.Inputs{}, true)
	if err := errors.Join(err, probe.Close()); err != nil {
		return nil, err
	}
	if started.Timing = probe.reply.Timing; !started.Playable() {
		return nil, probe.blame(fmt.Errorf("runs at %g frames a second, outside %d to %d", started.FPS, host.MinFPS, host.MaxFPS))
	}
	if len(source.Exclude.Outside(size)) == 0 {
		return nil, fmt.Errorf("--checksum-exclude leaves none of the state's %d bytes; use --checksum-ram", size)
	}
	if started.PAL {
		region = clock.PAL
	}
	core := &sim.Core{Name: probe.library.Name, Version: probe.library.Version, SHA256: library, CoreSettings: source.CoreSettings}
	core.Options, b.started = started.Options, started
	return &sim.Game{
		Description: sim.Description{
			Kind: sim.Libretro, Title: cmp.Or(b.content.title, core.Name), BuiltIn: rom == "", Revision: Revision,
			Region: region.String(), ROMSHA256: b.content.sha256, Core: core,
		},
		Rate:      clock.Rate{Ticks: int64(math.Round(started.FPS * rateSeconds)), Seconds: rateSeconds},
		Cartridge: b.content.cartridge(region),
		Backend:   b,
	}, nil
}

type backend struct {
	source sim.CoreSource
	// path and system are absolute.
	path, system string
	content      content
	sram         []byte
	players      int
	builtIn      bool
	// started is what the core said when it was opened.
	started   *host.Started
	laterFPS  atomic.Pointer[float64]
	askedPads atomic.Uint32
}

// HasOption reports whether a game runs on a core that declares an option.
func HasOption(game *sim.Game, key string) bool {
	b, ok := game.Backend.(*backend)
	return ok && slices.ContainsFunc(b.started.OptionKeys, func(own string) bool { return strings.EqualFold(own, key) })
}

func (b *backend) PowerOn(sim.Options) (sim.Simulation, error) {
	instance, err := b.start()
	if err != nil {
		return nil, err
	}
	return instance, nil
}

func (b *backend) start() (*Instance, error) {
	return b.launch(func(*host.Library) error { return nil })
}

// launch starts a host, and calls opened between loading the core and its content.
func (b *backend) launch(opened func(*host.Library) error) (_ *Instance, err error) {
	c := &Instance{name: b.source.Path, backend: b}
	if c.process, err = startProcess(cmp.Or(b.source.Timeout, sim.DefaultCoreTimeout)); err != nil {
		return nil, c.blame(err)
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, c.Close())
		}
	}()
	setup := &host.Setup{System: b.system, Players: b.players, CoreSettings: b.source.CoreSettings}
	if err := c.call(host.Request{Verb: host.Open, Name: b.path, Setup: setup}); err != nil {
		return nil, c.process.explain(err)
	}
	c.library = c.reply.Library
	c.name = fmt.Sprintf("%s (%s)", c.library.Name, b.source.Path)
	if err := opened(c.library); err != nil {
		return nil, err
	}
	if err := c.call(host.Request{Verb: host.Start, Name: b.content.path, Data: b.content.data, TwoPorts: b.content.snes}); err != nil {
		return nil, c.process.explain(err)
	}
	c.started, c.screen.snes = c.reply.Started, b.content.snes
	if b.sram != nil {
		err = c.call(host.Request{Verb: host.Write, Number: host.SaveRAM, Data: b.sram})
	}
	return c, err
}

// Diff leaves out what the checksum does.
func (b *backend) Diff(first, second []byte) ([]sim.Difference, error) {
	return DiffChecked(first, second, b.source.CoreSettings)
}
