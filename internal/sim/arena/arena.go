// Package arena is a fight of two to eight, with 200 bytes of state for two. Netcode figures
// do not depend on the game, so a match on the arena stands for one on the
// SNES and runs thousands of times faster.
package arena

import (
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine"
)

// Revision rises whenever the same inputs give another state or picture.
const Revision = 1

// Open returns the arena for two, ticking at the frame rate of a console of a region.
func Open(region clock.Region) *sim.Game { return OpenFor(pad.MinPlayers, region) }

// OpenFor is Open for two to eight players, each against all the others.
func OpenFor(players int, region clock.Region) *sim.Game {
	description := sim.Description{Kind: sim.Arena, Title: "Arena", BuiltIn: true, Revision: Revision, Region: region.String()}
	description.SetPlayers(players)
	return &sim.Game{
		Description: description,
		Source:      sim.Source{Kind: sim.Arena, Players: description.Seats},
		Rate:        region.FrameRate(),
		Traits:      sim.Traits{Light: true},
		Backend:     Backend{description.Players()},
	}
}

// Backend makes instances of the arena.
type Backend struct {
	players int // 0 for two
}

// PowerOn implements sim.Backend.
func (b Backend) PowerOn(sim.Options) (sim.Simulation, error) {
	return newInstance(max(b.players, pad.MinPlayers)), nil
}

// New returns an arena for two at the start of its first round.
func New() sim.Instance { return sim.Complete(newInstance(pad.MinPlayers)) }

func newInstance(players int) *instance {
	return &instance{live: powerOn(players), shown: state{players: players}}
}

type instance struct {
	live  state
	slots sim.Slots[state]
	// shown is the state after the last shown frame. It is drawn only on
	// request, which is what keeps a match fast.
	shown state
	// showsLive says that live stands in for shown, which spares most frames a copy.
	showsLive bool
	pixels    []uint16
	room      [maxStateBytes]byte
}

func (a *instance) Advance(inputs sim.Inputs, shown bool) error {
	if !shown {
		a.keepShown()
	}
	a.showsLive = shown
	return a.live.step(&inputs)
}

// keepShown must come before any change to the live state but a shown frame.
func (a *instance) keepShown() {
	if a.showsLive {
		a.shown, a.showsLive = a.live, false
	}
}

// AdvanceWide takes each player's first word as its pad and the second as a stick.
func (a *instance) AdvanceWide(row []uint16, shown bool) error {
	players := a.live.players
	if len(row) == 0 || len(row)%players != 0 {
		return fmt.Errorf("the arena's %d players cannot share %d words of input", players, len(row))
	}
	if !shown {
		a.keepShown()
	}
	var pads sim.Inputs
	for player, width := 0, len(row)/players; player < players; player++ {
		own := row[player*width:][:width]
		pads[player] = own[0]
		a.live.takeAxes(player, own[1:])
	}
	return a.Advance(pads, shown)
}

func (a *instance) Save(slot int) (err error) {
	s := a.slots.Held(slot)
	if s == nil {
		if s, err = a.slots.ForSave(slot, func() *state { return new(state) }); err != nil {
			return err
		}
	}
	s.set(&a.live)
	return nil
}

func (a *instance) Load(slot int) error {
	s, err := a.slots.Saved(slot)
	if err == nil {
		a.keepShown()
		a.live.set(s)
	}
	return err
}

func (a *instance) at(slot int) (*state, error) {
	if slot == sim.Live {
		return &a.live, nil
	}
	return a.slots.Saved(slot)
}

func (a *instance) Checksum(slot int) (uint64, error) {
	s, err := a.at(slot)
	if err != nil {
		return 0, err
	}
	return xxh3.Hash(s.encode(&a.room)), nil
}

func (a *instance) Chips(slot int) ([]sim.ChipSum, error) {
	s, err := a.at(slot)
	if err != nil {
		return nil, err
	}
	encoded, chips := s.encode(&a.room), s.layout().chips
	sums := make([]sim.ChipSum, len(chips))
	for i, c := range chips {
		sums[i] = sim.ChipSum{Name: c.name, Checksum: xxh3.Hash(encoded[c.start*wordBytes : c.end*wordBytes])}
	}
	return sums, nil
}

func (a *instance) Export(slot int) ([]byte, error) {
	s, err := a.at(slot)
	if err != nil {
		return nil, err
	}
	return s.marshal(), nil
}

func (a *instance) Import(file []byte) error {
	s, err := unmarshal(file)
	switch {
	case err != nil:
		return err
	case s.players != a.live.players:
		return fmt.Errorf("the state is of %d players, and this arena has %d: give --players %[1]d", s.players, a.live.players)
	}
	a.keepShown()
	a.live = s
	return nil
}

func (a *instance) Picture() (sim.Picture, error) {
	if a.pixels == nil {
		a.pixels = make([]uint16, screenWidth*screenHeight)
	}
	a.keepShown()
	canvas(a.pixels).draw(&a.shown)
	return sim.Picture{Width: screenWidth, Height: screenHeight, BGR555: a.pixels}, nil
}

func (a *instance) Memory(name string) ([]byte, error) {
	if name != "wram" {
		return nil, fmt.Errorf("the arena has no memory %q; its whole state is \"wram\"", name)
	}
	return a.live.encode(new([maxStateBytes]byte)), nil
}

func (a *instance) FlipBit(field string, bit int) error {
	a.keepShown()
	return a.live.flipBit(field, bit)
}

func (a *instance) Observe(func(*machine.Step)) error { return sim.NoSteps }

func (a *instance) Close() error { return nil }
