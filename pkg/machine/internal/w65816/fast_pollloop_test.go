package w65816

import "testing"

const (
	loopStart, polledAddress = 0x8000, 0x3000
	fetchCost, readCost      = 8, 6
	// loadAndBranch is a turn of an absolute load of one byte and a branch that is taken.
	loadAndBranch = 5*fetchCost + readCost + 6
)

// enterLoop stops a processor in the read of a loop that starts with an absolute
// load and ends with a branch of the given opcode.
func enterLoop(loops *PollLoops, registers Registers, period int32, branch byte, body ...byte) (*CPU, *PollLoop) {
	var memory [PageSize]byte
	copy(memory[:], append(body, branch, byte(-len(body)-2)))
	c := new(CPU)
	c.Init(nil, Console)
	c.Map(loopStart, &memory, nil, fetchCost)
	c.Registers, c.PC = registers, loopStart
	c.jumpedBack()
	c.PC += 3
	return c, loops.Enter(c, polledAddress, readCost, period)
}

const lda, bne, bpl = 0xad, 0xd0, 0x10

func TestAPollLoopFollowsTheValuesRead(t *testing.T) {
	const bitImmediate = 0x89
	c, loop := enterLoop(NewPollLoops(), Registers{A: 0x1200, ShortM: true}, loadAndBranch+2*fetchCost, bne, lda, 0x00, 0x30, bitImmediate, 0x20)
	if loop == nil || loop.Wide() {
		t.Fatalf("got %v", loop)
	}
	for _, value := range []uint16{0x20, 0x22, 0x20, 0x22, 0xa4} {
		if !loop.Repeats(value) {
			t.Errorf("%02x ends the loop", value)
		}
	}
	if loop.Repeats(0x02) {
		t.Error("02 does not end the loop")
	}
	if loop.Leave(c, 5); c.Registers != (Registers{A: 0x12a4, PC: loopStart + 3, Negative: true, ShortM: true}) {
		t.Errorf("it leaves %+v", c.Registers)
	}
}

func TestAPollLoopIsForgottenWhenItsCodeChanges(t *testing.T) {
	loops := NewPollLoops()
	for _, branch := range []byte{bne, bpl} {
		_, loop := enterLoop(loops, Registers{}, loadAndBranch+readCost, branch, lda, 0x00, 0x30)
		if !loop.Wide() || !loop.Repeats(1) || loop.Repeats(0x8000) != (branch == bne) {
			t.Errorf("the loop with branch %02x is misjudged", branch)
		}
	}
}

func TestLoopsWithEffectsAreNotSkipped(t *testing.T) {
	const implied = fetchCost + 6
	for name, c := range map[string]struct {
		extra int32
		body  []byte
		skips bool
	}{
		"NOP":               {implied, []byte{lda, 0x00, 0x30, 0xea}, true},
		"another period":    {implied + 2, []byte{lda, 0x00, 0x30, 0xea}, false},
		"another address":   {0, []byte{lda, 0x01, 0x30}, false},
		"a count":           {implied, []byte{lda, 0x00, 0x30, 0xe8}, false},
		"a store":           {2*fetchCost + readCost, []byte{lda, 0x00, 0x30, 0x85, 0x00}, false},
		"a second read":     {3*fetchCost + readCost, []byte{lda, 0x00, 0x30, lda, 0x00, 0x30}, false},
		"CLI, then SEI":     {2 * implied, []byte{lda, 0x00, 0x30, 0x58, 0x78}, false},
		"an index it moves": {implied, []byte{0xbd, 0x00, 0x30, 0xaa}, false},
	} {
		_, loop := enterLoop(NewPollLoops(), Registers{ShortM: true, ShortX: true, NoIRQ: true}, loadAndBranch+c.extra, bne, c.body...)
		if got := loop != nil && loop.Repeats(1); got != c.skips {
			t.Errorf("a loop with %s: skipped is %v", name, got)
		}
	}
}

func TestALoopThatSavesNothingIsPaused(t *testing.T) {
	for turns, wantPause := range map[int32]bool{0: true, 10: false} {
		loops := NewPollLoops()
		c, _ := enterLoop(loops, Registers{ShortM: true}, loadAndBranch, bne, lda, 0x00, 0x30)
		for range 2 * startCredit {
			if loop := loops.Enter(c, polledAddress, readCost, loadAndBranch); loop != nil {
				loop.Leave(c, turns)
			}
		}
		if paused := !loops.MayBePolling(c); paused != wantPause {
			t.Errorf("skipping %d turns at a time: paused is %v", turns, paused)
		}
	}
}
