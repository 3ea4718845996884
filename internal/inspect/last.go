package inspect

import (
	"maps"
	"slices"

	"github.com/snesbench/snesbench/internal/place"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/machine"
)

// Lookback is how many frames before a state are searched for a byte's last write.
const Lookback = 120

// History remembers the last writes to a few bytes before the state of a frame.
type History struct {
	witness
	bytes []place.Place
	end   int
	// last holds each frame's last write to each byte. A frame that is run again replaces its guess.
	last map[int]map[place.Place]Write
}

// NewHistory is for the bytes, whose Size is 0, as they are before the frame end runs.
func NewHistory(places *place.Finder, bytes []place.Place, end int) *History {
	return &History{witness: witness{places: places}, bytes: bytes, end: end, last: map[int]map[place.Place]Write{}}
}

// From is the first frame that is searched.
func (h *History) From() int { return max(h.end-Lookback, 0) }

// Follow wraps an instance that is before frame 0, and that may roll back.
func (h *History) Follow(instance sim.Instance) sim.Instance {
	wanted := func(memory string, offset int) bool {
		return slices.Contains(h.bytes, place.Place{Memory: memory, Offset: offset})
	}
	return sim.WatchBefore(instance, func(frame int) error {
		if frame < h.From() || frame >= h.end {
			return instance.Observe(nil)
		}
		writes := map[place.Place]Write{}
		h.last[frame] = writes
		return instance.Observe(func(step *machine.Step) {
			h.each(step, frame, wanted, func(p place.Place, write Write) {
				if !write.Lost {
					writes[p] = write
				}
			})
		})
	})
}

// Last is nil if the CPU, DMA and HDMA left the byte alone in the frames that were searched.
func (h *History) Last(p place.Place) *Write {
	for _, frame := range slices.Backward(slices.Sorted(maps.Keys(h.last))) {
		if write, ok := h.last[frame][p]; ok {
			return &write
		}
	}
	return nil
}
