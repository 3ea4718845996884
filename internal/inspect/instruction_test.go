package inspect

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/pkg/machine"
)

func stepOf(p uint8, bytes ...byte) *machine.Step {
	step := &machine.Step{By: machine.Instruction, PC: 0x8000, P: p}
	for i, value := range bytes {
		step.Accesses = append(step.Accesses, machine.Access{By: machine.Instruction, Address: 0x8000 + uint32(i), Value: value})
	}
	return step
}

// ca65 is the judge of the table of opcodes.
func TestEveryOpcodeAssemblesBackToItsBytes(t *testing.T) {
	if _, err := exec.LookPath("ca65"); err != nil {
		t.Skip("needs ca65, from the cc65 package")
	}
	source, want := []byte(".p816\n"), []byte(nil)
	for p, widths := range map[uint8]string{shortM: ".a8\n.i16\n", shortX: ".a16\n.i8\n"} {
		source = append(source, widths...)
		for opcode := range 256 {
			in := decode(stepOf(p, byte(opcode), 0x12, 0x34, 0x56))
			text := string(in.appendText(nil))
			switch {
			case in.modeName == "move":
				text = strings.ReplaceAll(text, "$", "#$")
			case in.modeName == "#" && in.mnemonic != "REP" && in.mnemonic != "SEP":
				text = strings.ReplaceAll(text, "#", "")
			}
			source, want = fmt.Appendf(source, ".org $8000\n%s\n", text), append(want, in.code[:in.length]...)
		}
	}
	t.Chdir(t.TempDir())
	if err := os.WriteFile("all.s", source, 0o666); err != nil {
		t.Fatal(err)
	}
	for _, line := range []string{"ca65 all.s", "ld65 -t none -o all.bin all.o"} {
		words := strings.Fields(line)
		if out, err := exec.Command(words[0], words[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v\n%s", line, err, out)
		}
	}
	if got, err := os.ReadFile("all.bin"); err != nil || !bytes.Equal(got, want) {
		t.Errorf("the disassembly assembles to\n% x\nand not to\n% x\n%v", got, want, err)
	}
}

func TestATraceLineHasMesensColumns(t *testing.T) {
	// LDA ($10),Y: the opcode, the operand, the pointer and a word.
	step := stepOf(0x81, 0xb1, 0x10, 0x00, 0x20, 0xcd, 0xab)
	step.Accesses[4].Address = 0x7e2004
	step.A, step.Y, step.S, step.DB, step.Line, step.Dot = 0x1234, 4, 0x1ff, 0x7e, 12, 7
	const want = "008000  LDA ($10),Y [$7E2004] = $ABCD  A:1234 X:0000 Y:0004 S:01FF D:0000 DB:7E P:NvmxdizC V:12  H:7   Fr:3 BC:B1 10\n"
	if got := string(appendTraceLine(nil, step, 3, nil)); got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}
