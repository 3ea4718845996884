package machine

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

const opINX, opSEI = 0xe8, 0x78

// The SA-1 raises its line at the end of a store. The CPU must enter its handler
// after the first instruction whose last cycle begins from then on.
func TestAChipsInterruptIsNotLate(t *testing.T) {
	for name, wait := range map[string]program{
		"busy": program{}.op(opINX).back(opBRA, 1), "idle": program{}.forever(), "waiting": program{}.op(opWAI).forever(),
		"polling": program{}.at(opLDA, 0x3000).back(opBEQ, 3),
	} {
		for turns := 100; turns < 108; turns++ {
			console := startSA1(0x80).native().op(opCLI).op(wait...)
			chip := program{}.poke(0x222a, 0xff).native().delay(turns).store(0x2209, 0x80).op(opSTP)
			handler := program{}.at(opLDA, bBus+portSLHV).op(opSTP)
			cartridge := twoProcessorCartridge(sa1Board, console, chip, handler)
			newModes(t, cartridge, Options{}).run(t, 1, 0, 0)

			m := powerOn(t, cartridge, Options{Reference: true})
			var askedAt, enteredAt uint64
			m.bus.slot.all = timedSA1{m.bus.slot.all, func() {
				if askedAt == 0 {
					askedAt = m.bus.sincePowerOn()
				}
			}, m.bus.slot.sockets[0]}
			m.Observe(func(step *Step) {
				if step.By == Interrupt && askedAt != 0 {
					enteredAt = uint64(step.Line*1364 + step.Dot*4)
				}
			})
			m.RunSilentFrame(0, 0)
			const longestWait = 38 + 8 + refreshCycles*8 // an instruction, the cycle before it, and refresh
			if enteredAt+8 < askedAt || enteredAt > askedAt+longestWait {
				t.Errorf("%s, %d turns: SFR showed the interrupt at %d, and the CPU took it at %d", name, turns, askedAt, enteredAt)
			}
		}
	}
}

// timedSA1 says when the chip's own flag is up, whatever its line does.
type timedSA1 struct {
	timedChip
	flagged func()
	chip    *socket
}

func (s timedSA1) RunUntil(end int32) {
	const sfr, irqFlag = 0x2300, 0x80
	if s.timedChip.RunUntil(end); s.chip.Read(sfr, 0)&irqFlag != 0 {
		s.flagged()
	}
}

// A busy CPU, which now and then masks the line, is interrupted in some frames and not in others.
func TestAWrongGuessIsTakenBack(t *testing.T) {
	var right, wrong int
	for seed := range uint64(6) {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			r := rand.New(rand.NewPCG(seed, 0))
			loop := program{}.op(opINX).fold().op(opSEI).delay(r.IntN(8)).op(opCLI).delay(r.IntN(20))
			console := startSA1(0x80).poke(0x2100, 0x0f).poke(0x2133, byte(seed&1)).native().op(loop...).back(opBRA, len(loop))
			chip := program{}.poke(0x222a, 0xff).native()
			for range 8 {
				chip = chip.delay(10000+r.IntN(50000)).store(0x2209, 0x80)
			}
			const opTXA = 0x8a
			handler := program{opPHA, opTXA}.fold().at(opSTA, 0x2121).at(opSTA, 0x2122).store(0x2201, 0xff80).op(opPLA, opRTI)
			m := newModes(t, twoProcessorCartridge(sa1Board, console, chip.op(opSTP), handler), Options{})
			for range 6 {
				s := &m.fast.bus.slot.irq
				s.careful = 0
				if m.run(t, 1, 0, 0); s.wrong {
					wrong++
				} else if s.frameStart != nil {
					right++
				}
			}
		})
	}
	if right == 0 || wrong == 0 {
		t.Errorf("%d frames were guessed right and %d wrong, so one of the two is not tested", right, wrong)
	}
}
