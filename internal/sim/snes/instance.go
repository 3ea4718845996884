package snes

import (
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/machine"
)

// The size of a picture that is in its canonical form already.
const (
	usualWidth  = 256
	usualHeight = 224
)

var _ sim.Instance = (*instance)(nil)

type instance struct {
	machine *machine.Machine
	slots   sim.Slots[machine.Snapshot]
	// scratch takes a copy of the running state when that is read.
	scratch   *machine.Snapshot
	canonical []uint16
}

func (s *instance) Advance(inputs sim.Inputs, shown bool) error {
	s.machine.RunPads(inputs[:], shown)
	return nil
}

func (s *instance) Save(slot int) error {
	snapshot, err := s.slots.ForSave(slot, s.machine.NewSnapshot)
	if err == nil {
		s.machine.Save(snapshot)
	}
	return err
}

func (s *instance) Load(slot int) error {
	snapshot, err := s.slots.Saved(slot)
	if err == nil {
		s.machine.Load(snapshot)
	}
	return err
}

func (s *instance) at(slot int) (*machine.Snapshot, error) {
	switch {
	case slot != sim.Live:
		return s.slots.Saved(slot)
	case s.scratch == nil:
		s.scratch = s.machine.NewSnapshot()
	default:
		s.machine.Save(s.scratch)
	}
	return s.scratch, nil
}

func (s *instance) Checksum(slot int) (uint64, error) {
	if slot == sim.Live {
		return s.machine.Checksum(), nil
	}
	snapshot, err := s.slots.Saved(slot)
	if err != nil {
		return 0, err
	}
	return snapshot.Checksum(), nil
}

func (s *instance) Chips(slot int) ([]sim.ChipSum, error) {
	snapshot, err := s.at(slot)
	if err != nil {
		return nil, err
	}
	var sums []sim.ChipSum
	for _, chip := range snapshot.Chips() {
		sums = append(sums, sim.ChipSum(chip))
	}
	return sums, nil
}

func (s *instance) Export(slot int) ([]byte, error) {
	snapshot, err := s.at(slot)
	if err != nil {
		return nil, err
	}
	return snapshot.MarshalBinary()
}

// Picture is in the canonical form, so that its CRC is the ROM table's.
func (s *instance) Picture() (sim.Picture, error) {
	p := s.machine.Picture()
	if p.Width != usualWidth || p.Height != usualHeight {
		p = p.Canonical(s.canonical)
		s.canonical = p.Pixels
	}
	return sim.Picture{Width: p.Width, Height: p.Height, BGR555: p.Pixels}, nil
}

func (s *instance) Observe(report func(*machine.Step)) error {
	s.machine.Observe(report)
	return nil
}

func (s *instance) AdvanceWide([]uint16, bool) error    { return sim.NoWideInputs }
func (s *instance) Import(file []byte) error            { return s.machine.LoadStateFile(file) }
func (s *instance) Sound() ([]int16, error)             { return s.machine.Sound(), nil }
func (s *instance) SampleRate() int                     { return s.machine.SampleRate() }
func (s *instance) Memory(name string) ([]byte, error)  { return s.machine.Memory(name) }
func (s *instance) FlipBit(field string, bit int) error { return s.machine.FlipBit(field, bit) }
func (s *instance) Halt() string                        { return s.machine.Halt() }
func (s *instance) Close() error                        { return nil }
