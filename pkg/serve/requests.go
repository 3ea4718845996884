package serve

import (
	"bufio"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"strconv"
	"strings"
	"time"

	"github.com/snesbench/snesbench/pkg/rollback"
)

// frameBytes lead a state, so that operations have the right Frame after an import.
const frameBytes = 4

var began = time.Now()

// server turns the lab's requests into a game's operations.
type server struct {
	out                 *bufio.Writer
	game                rollback.SessionGame
	own                 any
	players, inputBytes int

	frame  int
	frames map[int]int // of each slot that has been saved
	batch  rollback.Batch
	sums   []uint64
	canvas *image.RGBA
}

// say writes one line, whatever the values hold. A failure shows when the output is flushed.
func (s *server) say(format string, values ...any) {
	fmt.Fprintln(s.out, strings.ReplaceAll(fmt.Sprintf(format, values...), "\n", " "))
}

func (s *server) answer(line string) error {
	words := strings.Fields(line)
	is := func(verb string, arguments int) bool { return len(words) > arguments && words[0] == verb }
	fielder, drawer, filer := as[Fielder](s.own), as[Drawer](s.own), as[rollback.StateFiler](s.own)
	switch {
	case is("step", 1+s.players):
		return s.step(words[1] == "1", words[2:][:s.players])
	case is("save", 1):
		return s.onSlot(rollback.OpSave, words[1])
	case is("load", 1):
		return s.onSlot(rollback.OpLoad, words[1])
	case is("hash", 1):
		return s.onSlot(rollback.OpChecksum, words[1])
	case is("hash", 0):
		if err := s.run(rollback.Op{Kind: rollback.OpSave, Slot: scratchSlot, Frame: s.frame}); err != nil {
			return err
		}
		return s.run(rollback.Op{Kind: rollback.OpChecksum, Slot: scratchSlot, Frame: s.frame})
	case is("fields", 0) && fielder != nil:
		for name, value := range fieldsOf(fielder.Fields()) {
			s.say("field %s %s", name, describe(value))
		}
		s.say("end")
	case is("flip", 2) && fielder != nil:
		s.tell(flip(fielder.Fields(), words[1], words[2]))
	case is("picture", 0) && drawer != nil:
		s.picture(drawer.Draw())
	case is("export", 0) && filer != nil:
		state, err := filer.Export(rollback.Live)
		if err != nil {
			return err
		}
		s.send("state", append(binary.BigEndian.AppendUint32(nil, uint32(s.frame)), state...))
	case is("import", 2) && filer != nil:
		s.tell(s.take(filer, words[2]))
	case is("time", 0):
		s.say("time %d", time.Since(began).Nanoseconds())
	default:
		return fmt.Errorf("unknown request %.40q", line)
	}
	return nil
}

func as[T any](value any) T {
	t, _ := value.(T)
	return t
}

func (s *server) step(shown bool, inputs []string) error {
	words := (s.inputBytes + 1) / 2
	s.batch.Inputs, s.batch.Stride = s.batch.Inputs[:0], s.players*words
	for _, input := range inputs {
		data, err := hex.DecodeString(input)
		if err != nil || len(data) != s.inputBytes {
			return fmt.Errorf("%.80q is not an input of %d bytes", input, s.inputBytes)
		}
		data = append(data, 0) // an odd width ends in half a word
		for word := range words {
			s.batch.Inputs = append(s.batch.Inputs, binary.BigEndian.Uint16(data[2*word:]))
		}
	}
	s.frame++
	return s.run(rollback.Op{Kind: rollback.OpAdvance, Shown: shown, Frame: s.frame - 1, Inputs: [2]uint16{s.batch.Inputs[0], s.batch.Inputs[words]}})
}

func (s *server) onSlot(kind rollback.OpKind, number string) error {
	slot, err := strconv.Atoi(number)
	frame, saved := s.frames[slot]
	switch {
	case err != nil || slot < 0 || slot >= scratchSlot || !saved && kind != rollback.OpSave:
		return fmt.Errorf("no slot %.20s", number)
	case kind == rollback.OpSave:
		frame, s.frames[slot] = s.frame, s.frame
	case kind == rollback.OpLoad:
		s.frame = frame
	}
	return s.run(rollback.Op{Kind: kind, Slot: slot, Frame: frame})
}

func (s *server) run(op rollback.Op) (err error) {
	if s.batch.Ops = append(s.batch.Ops[:0], op); op.Kind != rollback.OpAdvance {
		s.batch.Inputs = s.batch.Inputs[:0]
	}
	if s.sums, err = s.game.RunBatch(&s.batch, s.sums[:0]); err != nil || op.Kind != rollback.OpChecksum {
		return err
	}
	if len(s.sums) != 1 {
		return fmt.Errorf("the game gave %d checksums for one OpChecksum", len(s.sums))
	}
	s.say("hash %x", s.sums[0])
	return nil
}

func (s *server) picture(picture image.Image) {
	if bounds := picture.Bounds(); s.canvas == nil || s.canvas.Rect != bounds {
		s.canvas = image.NewRGBA(bounds)
	}
	draw.Draw(s.canvas, s.canvas.Rect, picture, s.canvas.Rect.Min, draw.Src)
	s.send(fmt.Sprintf("picture %d %d rgba", s.canvas.Rect.Dx(), s.canvas.Rect.Dy()), s.canvas.Pix)
}

func (s *server) take(filer rollback.StateFiler, word string) error {
	state, err := hex.DecodeString(word)
	if err != nil || len(state) < frameBytes || binary.BigEndian.Uint32(state) > rollback.MaxFrames {
		return errors.New("the state does not begin with its frame")
	}
	if err := filer.Import(state[frameBytes:]); err != nil {
		return err
	}
	s.frame = int(binary.BigEndian.Uint32(state))
	return nil
}

func (s *server) send(words string, data []byte) {
	s.say("%s raw:%d", words, len(data))
	_, _ = s.out.Write(data) // as in say
}

func (s *server) tell(refusal error) {
	if refusal != nil {
		s.say("refused %v", refusal)
		return
	}
	s.say("ok")
}
