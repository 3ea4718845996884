package inspect

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/snesbench/snesbench/internal/place"
	"github.com/snesbench/snesbench/pkg/machine"
)

// watch finds the writes to some places.
type watch struct {
	witness
	game    place.Memories
	watched []place.Place
	// known holds each place in RAM as the writes that were seen have left it.
	known [][]byte
	found []Write
}

func newWatch(game place.Memories, places *place.Finder, texts []string) (*watch, error) {
	w := &watch{witness: witness{places: places}, game: game}
	for _, text := range texts {
		p, err := places.Find(text)
		if err == nil && isRAM(p.Memory) {
			_, err = p.Read(game, p.Len())
		}
		if err != nil {
			return nil, &RequestError{"watch", err}
		}
		w.watched = append(w.watched, p)
	}
	w.known = make([][]byte, len(w.watched))
	return w, nil
}

func (w *watch) wants(memory string, offset int) bool {
	return slices.ContainsFunc(w.watched, func(p place.Place) bool { return p.Contains(memory, offset) })
}

// contents is nil for a place that is not in RAM. newWatch has seen that the rest can be read.
func (w *watch) contents(p place.Place) []byte {
	if !isRAM(p.Memory) {
		return nil
	}
	contents, _ := p.Read(w.game, p.Len())
	return contents
}

func (w *watch) beginFrame() {
	w.found = w.found[:0]
	for i, p := range w.watched {
		w.known[i] = append(w.known[i][:0], w.contents(p)...)
	}
}

func (w *watch) step(step *machine.Step, frame int) {
	w.each(step, frame, w.wants, func(p place.Place, write Write) {
		if write.Old != nil {
			w.saw(p, *write.Old, frame)
			if !write.Lost {
				w.remember(p, write.Value)
			}
		}
		w.found = append(w.found, write)
	})
}

// endFrame gives the frame's writes, which are valid until the next begins.
func (w *watch) endFrame(frame int) []Write {
	for i, p := range w.watched {
		if contents := w.contents(p); !bytes.Equal(contents, w.known[i]) {
			for at, value := range contents {
				w.saw(place.Place{Memory: p.Memory, Offset: p.Offset + at}, value, frame)
			}
		}
	}
	return w.found
}

// saw lists a change that no write on the console's bus explains, so that none goes unmentioned.
func (w *watch) saw(p place.Place, value uint8, frame int) {
	if old := w.remember(p, value); old != value {
		w.found = append(w.found, Write{
			Frame: frame, Place: p.String(), Symbol: w.places.Name(p), Old: &old, Value: value, By: "other", Cause: otherWriter(p.Memory),
		})
	}
}

func (w *watch) remember(p place.Place, value uint8) (old uint8) {
	for i, watched := range w.watched {
		if watched.Contains(p.Memory, p.Offset) {
			cell := &w.known[i][p.Offset-watched.Offset]
			old, *cell = *cell, value
		}
	}
	return old
}

// otherWriter names what can change a memory, other than the CPU, DMA and HDMA.
func otherWriter(memory string) string {
	switch memory {
	case "aram":
		return "the sound processor or its echo"
	case "sram":
		return "the cartridge's chip"
	}
	return "a power cycle or a planted fault"
}

const watchRow = "%6v %4v %4v  %-30s %-12s  %s\n"

func appendWatchHeading(text []byte) []byte {
	return fmt.Appendf(text, watchRow, "frame", "line", "dot", "place", "value", "written by")
}

func appendWatchLine(text []byte, w Write) []byte {
	var line, dot any = "-", "-"
	if w.Line != nil {
		line, dot = *w.Line, *w.Dot
	}
	return fmt.Appendf(text, watchRow, w.Frame, line, dot, w.Place+" "+w.Symbol, w.Change(), w.Cause)
}
