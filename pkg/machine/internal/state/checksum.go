package state

import (
	"encoding/binary"
	"slices"

	"github.com/zeebo/xxh3"
	"golang.org/x/sys/cpu"
)

// memoryBytes is the size from which an array of bytes is hashed where it lies.
const memoryBytes = 512

// run is a stretch of a part with no padding in it, which is encoded by one copy.
type run struct {
	part, offset, size int // offset is from the start of the part
	width              int // the bytes to reverse at a time; 1 on a little-endian host
	memory             bool
}

func runsOf(fields []field, part, partOffset int) []run {
	var runs []run
	for _, f := range fields {
		next := run{part: part, offset: f.offset - partOffset, size: f.size(), width: 1, memory: f.width == 1 && f.count >= memoryBytes}
		if cpu.IsBigEndian {
			next.width = f.width
		}
		if n := len(runs) - 1; n >= 0 && !next.memory && !runs[n].memory &&
			runs[n].width == next.width && runs[n].offset+runs[n].size == next.offset {
			runs[n].size += next.size
		} else {
			runs = append(runs, next)
		}
	}
	return runs
}

// swapOrder converts elements between the host's byte order and little-endian.
func swapOrder(data []byte, width int) {
	if cpu.IsBigEndian && width > 1 {
		for element := range slices.Chunk(data, width) {
			slices.Reverse(element)
		}
	}
}

// Hasher holds the scratch space of checksums, so that they do not allocate.
type Hasher struct{ encoded, sums []byte }

// Section hashes section i of the snapshot flat, or of the live state if flat
// is nil: XXH3 of its fields in little-endian order, in which each large memory
// is replaced by its own hash.
func (h *Hasher) Section(l *Layout, i int, flat []byte) uint64 {
	encoded := h.encoded[:0]
	for _, r := range l.sections[i].runs {
		data := l.parts[r.part].live
		if flat != nil {
			data = flat[l.parts[r.part].offset:]
		}
		data = data[r.offset : r.offset+r.size]
		if r.memory {
			encoded = binary.LittleEndian.AppendUint64(encoded, xxh3.Hash(data))
			continue
		}
		encoded = append(encoded, data...)
		swapOrder(encoded[len(encoded)-r.size:], r.width)
	}
	h.encoded = encoded
	return xxh3.Hash(encoded)
}

// Whole is XXH3 of the sections' hashes.
func (h *Hasher) Whole(l *Layout, flat []byte) uint64 {
	h.sums = h.sums[:0]
	for i := range l.sections {
		h.sums = binary.LittleEndian.AppendUint64(h.sums, h.Section(l, i, flat))
	}
	return xxh3.Hash(h.sums)
}
