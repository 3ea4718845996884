package external

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/program"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/rollback"
)

var _ sim.Batcher = (*Instance)(nil)

const (
	// maxSlots is the protocol's. The lab's slots come after scratchSlot.
	maxSlots    = 4096
	scratchSlot = 0
	// maxAhead bounds the requests that wait for no answer, so that the time-out is
	// that of a few frames, and a failure is seen near its frame.
	maxAhead = 256
	// maxUnsent is how long requests may gather, which only real time lets them.
	maxUnsent = time.Millisecond
)

// Instance is one running copy of a program. Steps, saves and loads do not wait for
// it, so a failure in one may be reported by a later call.
type Instance struct {
	backend *backend
	process *program.Process
	line    []byte
	row     []uint16
	saved   []bool
	// ahead and framesAhead count the requests and the steps since the last answer.
	ahead, framesAhead int
	flushed            time.Time

	outcomes  []sim.Outcome
	stopwatch *stopwatch
	screen    screen
}

// receive reads the answer to the request that was sent last.
func (g *Instance) receive(verbs ...string) (program.Line, error) {
	line, err := g.process.Receive(verbs...)
	if err != nil {
		return line, g.late(err)
	}
	g.ahead, g.framesAhead = 0, 0
	return line, nil
}

// late says how far back the cause of a failure may lie.
func (g *Instance) late(err error) error {
	if frames := g.framesAhead; err != nil && frames > 1 {
		g.framesAhead = 0
		return fmt.Errorf("in one of the last %d frames that it was sent, %w", frames, err)
	}
	return err
}

func (g *Instance) receiveHash() (uint64, error) {
	line, err := g.receive("hash")
	if err != nil {
		return 0, err
	}
	sum, err := strconv.ParseUint(line.Text, 16, 64)
	if err != nil {
		return 0, g.process.Nonsense(line, "hash HEX, of 1 to 16 digits")
	}
	return sum, nil
}

// request spells an operation, and counts it as sent. The result lasts until the next.
func (g *Instance) request(op rollback.Op, row []uint16) ([]byte, error) {
	line := g.line[:0]
	switch slot := op.Slot; {
	case op.Kind == rollback.OpAdvance:
		if line = append(line, "step 0"...); op.Shown {
			line[len(line)-1] = '1'
		}
		bytes := g.backend.controls.Bytes
		if len(row) != g.backend.players*pad.Words(bytes) {
			return nil, fmt.Errorf("%d words are no inputs of %d bytes for %d players", len(row), bytes, g.backend.players)
		}
		for words := range slices.Chunk(row, pad.Words(bytes)) {
			line = input.AppendHex(append(line, ' '), words, bytes)
		}
		g.line, g.framesAhead, g.screen.stale = line, g.framesAhead+1, g.screen.stale || op.Shown
		return line, nil
	case op.Kind == rollback.OpChecksum && slot == sim.Live:
		return append(line, "hash"...), nil
	case op.Kind == rollback.OpSave:
		if slot < 0 || slot >= maxSlots-1 {
			return nil, fmt.Errorf("cannot save to slot %d", slot)
		}
		g.saved = append(g.saved, make([]bool, max(slot+1-len(g.saved), 0))...)
		g.saved[slot], line = true, append(line, "save "...)
	case slot < 0 || slot >= len(g.saved) || !g.saved[slot]:
		return nil, fmt.Errorf("slot %d holds no state", slot)
	case op.Kind == rollback.OpLoad:
		line = append(line, "load "...)
	default:
		line = append(line, "hash "...)
	}
	g.line = strconv.AppendInt(line, int64(op.Slot+1), 10)
	return g.line, nil
}

// do sends one operation, and waits only if it has an answer or is being timed.
func (g *Instance) do(op rollback.Op, row []uint16) (outcome sim.Outcome, err error) {
	if op.Kind == rollback.OpLoad || op.Kind == rollback.OpAdvance && !op.Shown {
		if err := g.keepPicture(); err != nil {
			return outcome, err
		}
	}
	request, err := g.request(op, row)
	if err != nil {
		return outcome, err
	}
	var answer func() error
	if op.Kind == rollback.OpChecksum {
		answer = func() (err error) {
			outcome.Checksum, err = g.receiveHash()
			return err
		}
	}
	outcome.Took, err = g.exchange(request, answer)
	return outcome, err
}

// Run is RunBatch for two players.
func (g *Instance) Run(ops []rollback.Op, sums []uint64) ([]uint64, error) {
	batch := rollback.Batch{Ops: ops, Stride: pad.MinPlayers}
	for _, op := range ops {
		if op.Kind == rollback.OpAdvance {
			batch.Inputs = append(batch.Inputs, op.Inputs[:]...)
		}
	}
	return g.RunBatch(&batch, sums)
}

// RunBatch waits only for the checksums, unless it is timed.
func (g *Instance) RunBatch(batch *rollback.Batch, sums []uint64) ([]uint64, error) {
	g.outcomes = g.outcomes[:0]
	run := g.runEach
	// A picture that must be fetched in the middle of a batch would come before answers that are due.
	if g.stopwatch != nil && g.backend.can[canTime] && !g.screen.watched && len(batch.Ops) > 0 {
		run = g.runTimed
	}
	if err := run(batch); err != nil {
		return sums, fmt.Errorf("frame %d: %w", batch.Ops[min(len(g.outcomes), len(batch.Ops)-1)].Frame, err)
	}
	for i, op := range batch.Ops {
		if outcome := &g.outcomes[i]; op.Kind == rollback.OpChecksum {
			sums, outcome.Chips = append(sums, outcome.Checksum), []sim.ChipSum{{Name: sim.WholeState, Checksum: outcome.Checksum}}
		}
	}
	if time.Since(g.flushed) < maxUnsent {
		return sums, nil
	}
	g.flushed = time.Now()
	return sums, g.late(g.process.Flush())
}

func (g *Instance) runEach(batch *rollback.Batch) error {
	for op, row := range batch.All() {
		outcome, err := g.do(*op, row)
		if err != nil {
			return err
		}
		g.outcomes = append(g.outcomes, outcome)
	}
	return nil
}

// Outcomes are those of the last batch. They have times only after StartTiming.
func (g *Instance) Outcomes() []sim.Outcome { return g.outcomes }

// Advance gives each player its first word, and zeros for the rest.
func (g *Instance) Advance(inputs sim.Inputs, shown bool) error {
	g.row = sim.Frame{First: inputs}.Append(g.row[:0], g.backend.players, pad.Words(g.backend.controls.Bytes))
	return g.AdvanceWide(g.row, shown)
}

// AdvanceWide takes all the words of every player.
func (g *Instance) AdvanceWide(row []uint16, shown bool) error {
	_, err := g.do(rollback.Op{Kind: rollback.OpAdvance, Shown: shown}, row)
	return err
}

// Save keeps the state in the program.
func (g *Instance) Save(slot int) error {
	_, err := g.do(rollback.Op{Kind: rollback.OpSave, Slot: slot}, nil)
	return err
}

// Load restores what Save kept.
func (g *Instance) Load(slot int) error {
	_, err := g.do(rollback.Op{Kind: rollback.OpLoad, Slot: slot}, nil)
	return err
}

// Checksum is the program's own hash.
func (g *Instance) Checksum(slot int) (uint64, error) {
	outcome, err := g.do(rollback.Op{Kind: rollback.OpChecksum, Slot: slot}, nil)
	return outcome.Checksum, err
}

// Close ends the program.
func (g *Instance) Close() error { return g.process.Close() }
