package machine

import (
	"math/rand/v2"
	"testing"

	"github.com/snesbench/snesbench/pkg/machine/internal/probe"
)

// differenceSuite is seeded random cases for one chip, on which we agree with bsnes.
type differenceSuite struct {
	name string
	// build makes one cartridge of cases. A whole comparison takes as many as hold this many.
	build func(*rand.Rand) *probe.Cartridge
	cases int
	// agreed is the digest of bsnes's log of the first cartridge.
	agreed string
}

func (s differenceSuite) cartridge(seed uint64) *probe.Cartridge {
	return s.build(rand.New(rand.NewPCG(seed, 0)))
}

var differenceSuites = []differenceSuite{
	{"console", consoleCases, 1, "d7c50c700f5b8706"},
	{"uPD7725", upd7725.programCases, 10_000, "9665dfeada93d30c"},
	{"uPD96050", upd96050.programCases, 10_000, "851833d9249a2f5b"},
	{"DSP-boards", dspBoardCases, 3000, "bec01f24bfb8775d"},
	{"DSP-clocks", dspClockCases, 200, "2c34ce1df23b838c"},
	{"Cx4", cx4ProgramCases, 10_000, "3dee0d9d4e3db555"},
	{"Cx4-units", cx4UnitCases, 3000, "9bcf1bd0b1452188"},
	{"S-DD1", sdd1StreamCases, 10_000, "f6c71a6b5b097e47"},
	{"S-DD1-board", sdd1BoardCases, 3000, "c6a99502c9dfe063"},
	{"SPC7110", spc7110StreamCases, 10_000, "a300d85823af01ca"},
	{"SPC7110-arithmetic", spc7110ArithmeticCases, 10_000, "950b88a9ad100ebc"},
	{"SPC7110-board", spc7110BoardCases, 3000, "c78693e31f7d3aa3"},
	{"SPC7110-clock", epsonClockCases, 600, "6c856cea386ec04e"},
	{"S-RTC", sharpClockCases, 600, "4db9c4a59e5de10a"},
	{"OBC1", obc1Cases, 10_000, "9ca901e691e2c5e0"},
}

// consoleCases tries the steps themselves, on a cartridge without a chip.
func consoleCases(r *rand.Rand) *probe.Cartridge {
	const wrmpya, rdmpy, hvbjoy, vblank, table = 0x4202, 0x4216, 0x4212, 0x80, 0x038000
	c := probe.New(probe.Header{Title: "CONSOLE", MapMode: 0x20, ROMSize: 256 << 10})
	c.Put(c.Offset(table), randomBytes(r, 256))
	product := c.Routine(func() { c.Delay(64); c.Read(rdmpy, 2) })
	for i := range 600 {
		c.Case("product %d", i)
		c.Write(wrmpya, randomBytes(r, 2)...)
		product()
		c.ReadByDMA(table+uint32(r.IntN(200)), 3, i%2 == 0)
		c.ReadPort(table+uint32(r.IntN(200)), 2)
	}
	c.Case("the length of a vertical blank")
	c.Wait(hvbjoy, vblank, 0)
	c.Wait(hvbjoy, vblank, vblank)
	c.Time(hvbjoy, vblank, 0)
	return c
}

func randomBytes(r *rand.Rand, count int) []byte {
	data := make([]byte, count)
	for i := range data {
		data[i] = randomByte(r)
	}
	return data
}

// playProbe calls frame until the cartridge has ended, and gives its log.
func playProbe(t *testing.T, c *probe.Cartridge, m *Machine, frame func()) (log []byte, frames int) {
	t.Helper()
	const patience = 2000
	for ; log == nil; frames++ {
		if frames == patience {
			t.Fatalf("the cartridge has not ended after %d frames", frames)
		}
		frame()
		log = c.Log(m.bus.wram.data[:])
	}
	return log, frames
}

func parsed(t testing.TB, file []byte) *Cartridge {
	t.Helper()
	cartridge, err := ParseCartridge(file)
	if err != nil {
		t.Fatal(err)
	}
	return cartridge
}

func TestAgreedCases(t *testing.T) {
	const framesInEveryMode = 4
	for _, suite := range differenceSuites {
		t.Run(suite.name, func(t *testing.T) {
			c := suite.cartridge(0)
			m := newModes(t, parsed(t, c.File()), Options{})
			m.run(t, framesInEveryMode, 0, 0)
			log, _ := playProbe(t, c, m.fast, func() { m.fast.RunSilentFrame(0, 0) })
			if got := c.Digest(log); got != suite.agreed {
				t.Errorf("the log's digest is %s, and bsnes's is %s: `just differences` shows the cases", got, suite.agreed)
			}
		})
	}
}

func TestRandomCasesOnAnotherEmulator(t *testing.T) {
	const shown, spareFrames = 3, 5
	core := probe.FindCore(t)
	for _, suite := range differenceSuites {
		t.Run(suite.name, func(t *testing.T) {
			cases := 0
			for seed := uint64(0); cases < suite.cases; seed++ {
				c := suite.cartridge(seed)
				file := c.File()
				m := powerOn(t, parsed(t, file), Options{})
				ours, frames := playProbe(t, c, m, func() { m.RunSilentFrame(0, 0) })
				theirs := c.Log(core.Run(t, file, frames+frames/8+spareFrames))
				if theirs == nil {
					t.Fatalf("seed %d: the core has not ended some time after our %d frames", seed, frames)
				}
				if differences := c.Compare(ours, theirs); differences != nil {
					for _, difference := range differences[:min(len(differences), shown)] {
						t.Error(difference)
					}
					t.Fatalf("seed %d: %d of %d cases differ", seed, len(differences), c.Cases())
				}
				if got := c.Digest(theirs); seed == 0 && got != suite.agreed {
					t.Errorf("the core's digest is %s, and the one that is kept is %q", got, suite.agreed)
				}
				cases += c.Cases()
			}
			t.Logf("%d cases agree", cases)
		})
	}
}
