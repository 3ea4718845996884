package host

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/snesbench/snesbench/internal/sim"
)

// MaxStateBytes bounds a core's state, of which a match keeps a dozen.
const MaxStateBytes = 256 << 20

// snapshot has the system RAM beside the state, since only the core knows where
// in the state that is.
type snapshot struct {
	state, ram []byte
	// tailored is set if the core asked what the state was for.
	tailored bool
}

// stateUse is what a state is for. A core may leave parts out of one for
// rollback, and skip its checks when loading it.
type stateUse uint8

const (
	noState stateUse = iota
	forRollback
	forDisk
)

func (r *Request) use() stateUse {
	if r.OnDisk {
		return forDisk
	}
	return forRollback
}

func (h *host) save(s *snapshot, use stateUse) error {
	h.use, h.askedUse = use, false
	defer func() { h.use, s.tailored = noState, h.askedUse }()
	size := h.core.serializeSize() // asked each time, because it may change
	if size > MaxStateBytes {
		return fmt.Errorf("has a state of %d bytes, over the limit of %d MiB", size, MaxStateBytes>>20)
	}
	s.state = slices.Grow(s.state[:0], int(size))[:size]
	clear(s.state) // what the core does not write must not be an older state's
	if size == 0 || !h.core.serialize(&s.state[0], size) {
		return errors.New("cannot save its state")
	}
	s.ram, h.stateSize = append(s.ram[:0], h.core.memory(SystemRAM)...), len(s.state)
	return nil
}

func (h *host) restore(state []byte, use stateUse) error {
	h.use = use
	defer func() { h.use = noState }()
	if len(state) == 0 || !h.core.unserialize(&state[0], uintptr(len(state))) {
		return fmt.Errorf("refused to load a state of %d bytes", len(state))
	}
	return nil
}

func (h *host) saveSlot(slot int) error {
	s, err := h.slots.ForSave(slot, func() *snapshot { return new(snapshot) })
	if err != nil {
		return err
	}
	return h.save(s, forRollback)
}

func (h *host) loadSlot(slot int) error {
	s, err := h.slots.Saved(slot)
	if err != nil {
		return err
	}
	return h.restore(s.state, forRollback)
}

func (h *host) at(slot int, use stateUse) (*snapshot, error) {
	if slot == sim.Live {
		return &h.live, h.save(&h.live, use)
	}
	return h.slots.Saved(slot)
}

// importState puts the old state back if the core gives up half-way.
func (h *host) importState(state []byte, use stateUse) error {
	if err := h.save(&h.live, forRollback); err != nil {
		return err
	}
	if err := h.restore(state, use); err != nil {
		return errors.Join(err, h.restore(h.live.state, forRollback))
	}
	return nil
}

func (h *host) checksum(slot int) (outcome sim.Outcome, err error) {
	s, err := h.at(slot, forRollback)
	if err != nil {
		return outcome, err
	}
	if !h.setup.RAMOnly {
		hash := xxh3.New()
		for _, r := range h.setup.Exclude.Outside(len(s.state)) {
			_, _ = hash.Write(s.state[r.First : r.Last+1])
		}
		outcome.Chips = append(outcome.Chips, sim.ChipSum{Name: StatePart, Checksum: hash.Sum64()})
	}
	if h.setup.RAMOnly || len(s.ram) > 0 {
		outcome.Chips = append(outcome.Chips, sim.ChipSum{Name: RAMPart, Checksum: xxh3.Hash(s.ram)})
	}
	var sums []byte
	for _, part := range outcome.Chips {
		sums = binary.LittleEndian.AppendUint64(sums, part.Checksum)
	}
	outcome.Checksum = xxh3.Hash(sums)
	return outcome, nil
}

func (h *host) write(id int, data []byte) error {
	memory := h.core.memory(id)
	if len(data) > len(memory) {
		return fmt.Errorf("has %d bytes of that RAM, too few for the %d given", len(memory), len(data))
	}
	copy(memory, data)
	return nil
}

func (h *host) flip(id, offset, bit int) error {
	var memory []byte
	if id != StateMemory {
		memory = h.core.memory(id)
	} else if err := h.save(&h.live, forRollback); err != nil {
		return err
	} else {
		memory = h.live.state
	}
	if offset >= len(memory) {
		return fmt.Errorf("has %#x bytes there, so %#x is past the end", len(memory), offset)
	}
	memory[offset] ^= 1 << bit
	if id == StateMemory {
		return h.restore(memory, forRollback)
	}
	return nil
}
