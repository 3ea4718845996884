package libretro

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/snesbench/snesbench/internal/place"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/libretro/host"
	"github.com/snesbench/snesbench/pkg/machine"
	"github.com/snesbench/snesbench/pkg/rollback"
)

var _ sim.Remote = (*Instance)(nil)

// Instance is one running core.
type Instance struct {
	name    string
	backend *backend
	process *process
	library *host.Library
	started *host.Started
	reply   host.Reply
	rows    []sim.Inputs
	screen  screen
	speaker speaker
	// spare is a second process, in which a snapshot is made fit for a file.
	spare *Instance
}

func (c *Instance) blame(err error) error { return fmt.Errorf("the core %s %w", c.name, err) }

func (c *Instance) call(request host.Request) error {
	if err := c.process.call(&request, &c.reply); err != nil {
		return c.blame(err)
	}
	if c.reply.Shown {
		c.screen.layout = c.reply.Picture
		c.speaker.hear(c.reply.Data, hertz(c.reply.Timing))
	}
	if request.Verb == host.Run {
		c.backend.noteTiming(c.reply.Timing)
		c.backend.askedPads.Or(uint32(c.reply.AskedPads))
	}
	return nil
}

// Run sends a batch in one round trip.
func (c *Instance) Run(ops []rollback.Op, sums []uint64) ([]uint64, error) {
	c.rows = c.rows[:0]
	for i := range ops {
		c.rows = append(c.rows, sim.InputsOf(ops[i].Inputs[:]))
	}
	return c.run(ops, sums)
}

// RunBatch is Run for any number of players.
func (c *Instance) RunBatch(batch *rollback.Batch, sums []uint64) ([]uint64, error) {
	if batch.Stride > c.backend.players {
		return sums, sim.NoWideInputs
	}
	c.rows = c.rows[:0]
	for _, row := range batch.All() {
		c.rows = append(c.rows, sim.InputsOf(row))
	}
	return c.run(batch.Ops, sums)
}

// run sends operations whose inputs are in rows.
func (c *Instance) run(ops []rollback.Op, sums []uint64) ([]uint64, error) {
	if len(ops) == 0 {
		c.reply.Outcomes = nil
		return sums, nil
	}
	if err := c.call(host.Request{Verb: host.Run, Ops: ops, Rows: c.rows}); err != nil {
		if c.process.dead == nil {
			ops = ops[len(c.reply.Outcomes):][:1]
		}
		if first, last := ops[0].Frame, ops[len(ops)-1].Frame; first < last {
			return sums, fmt.Errorf("frames %d to %d: %w", first, last, err)
		}
		return sums, fmt.Errorf("frame %d: %w", ops[0].Frame, err)
	}
	for i, op := range ops {
		if op.Kind == rollback.OpChecksum {
			sums = append(sums, c.reply.Outcomes[i].Checksum)
		}
	}
	return sums, nil
}

// Outcomes are those of the last batch.
func (c *Instance) Outcomes() []sim.Outcome { return c.reply.Outcomes }

// StateSize is that of the core's last state.
func (c *Instance) StateSize() int { return c.reply.StateSize }

func (c *Instance) one(op rollback.Op) error {
	return c.call(host.Request{Verb: host.Run, Ops: []rollback.Op{op}, Rows: []sim.Inputs{{}}})
}

// Advance tells the core that it may skip picture and sound unless they are shown.
func (c *Instance) Advance(inputs sim.Inputs, shown bool) error {
	return c.call(host.Request{Verb: host.Run, Ops: []rollback.Op{{Kind: rollback.OpAdvance, Shown: shown}}, Rows: []sim.Inputs{inputs}})
}

// AdvanceWide fails, for a core is given only pads.
func (c *Instance) AdvanceWide([]uint16, bool) error { return sim.NoWideInputs }

// Save keeps the state in the core's process.
func (c *Instance) Save(slot int) error { return c.one(rollback.Op{Kind: rollback.OpSave, Slot: slot}) }

// Load restores what Save kept.
func (c *Instance) Load(slot int) error { return c.one(rollback.Op{Kind: rollback.OpLoad, Slot: slot}) }

func (c *Instance) sums(slot int) (sim.Outcome, error) {
	if err := c.one(rollback.Op{Kind: rollback.OpChecksum, Slot: slot}); err != nil {
		return sim.Outcome{}, err
	}
	return c.reply.Outcomes[0], nil
}

// Checksum covers what Chips lists.
func (c *Instance) Checksum(slot int) (uint64, error) {
	outcome, err := c.sums(slot)
	return outcome.Checksum, err
}

// Chips are the state, less what is excluded, and the system RAM if the core shows it.
func (c *Instance) Chips(slot int) ([]sim.ChipSum, error) {
	outcome, err := c.sums(slot)
	return outcome.Chips, err
}

// SetRules replaces what checksums cover and whether every frame is drawn.
func (c *Instance) SetRules(rules sim.CoreSettings) error {
	return c.call(host.Request{Verb: host.SetRules, Setup: &host.Setup{CoreSettings: rules}})
}

// Picture is converted only now, from the memory that both processes share.
func (c *Instance) Picture() (sim.Picture, error) {
	if c.process.dead != nil {
		return sim.Picture{}, c.blame(c.process.dead)
	}
	return c.screen.picture(c.process.shared), nil
}

// Repeated reports whether the last shown frame left the picture before it in place.
func (c *Instance) Repeated() bool { return c.screen.layout.Repeated }

var memories = map[string]int{
	"wram": host.SystemRAM, host.RAMPart: host.SystemRAM, "vram": host.VideoRAM, "sram": host.SaveRAM, "rtc": host.RTC,
}

// Memory reads wram (or ram), vram, sram or rtc.
func (c *Instance) Memory(name string) ([]byte, error) {
	id, known := memories[strings.ToLower(name)]
	if !known {
		return nil, fmt.Errorf("a core has no memory %q: choose wram, vram, sram or rtc", name)
	}
	if err := c.call(host.Request{Verb: host.Read, Number: id}); err != nil {
		return nil, err
	}
	if len(c.reply.Data) == 0 {
		return nil, c.blame(fmt.Errorf("shows no %s for this game", name))
	}
	return c.reply.Data, nil
}

// SetRAM overwrites the start of the system RAM.
func (c *Instance) SetRAM(data []byte) error {
	return c.call(host.Request{Verb: host.Write, Number: host.SystemRAM, Data: data})
}

// RAMSize is that of the system RAM, or 0 if the core does not show it.
func (c *Instance) RAMSize() int { return c.started.RAMSize }

var fieldPath = regexp.MustCompile(`^(\w+)(?:\.data)?\[(.+)\]$`)

// FlipBit takes a byte of a memory or of the state, such as "ram[0x12]" or "state[0x80]".
func (c *Instance) FlipBit(field string, bit int) error {
	const bitsInByte = 8
	if parts := fieldPath.FindStringSubmatch(field); parts != nil && bit >= 0 && bit < bitsInByte {
		id, known := memories[parts[1]]
		if parts[1] == host.StatePart {
			id, known = host.StateMemory, true
		}
		if offset, err := place.ParseOffset(parts[2]); known && err == nil {
			return c.call(host.Request{Verb: host.Flip, Number: id, Offset: offset, Bit: bit})
		}
	}
	return fmt.Errorf("a core has no bit %d of %q: name bit 0 to 7 of a byte such as ram[0x12] or state[0x80]", bit, field)
}

// Close ends the process and removes its save folder.
func (c *Instance) Close() error {
	if c.spare != nil {
		return errors.Join(c.spare.Close(), c.process.close())
	}
	return c.process.close()
}

// Observe is refused: a core shows no steps.
func (c *Instance) Observe(func(*machine.Step)) error { return sim.NoSteps }
