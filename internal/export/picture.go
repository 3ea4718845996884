package export

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"image"

	"github.com/klauspost/compress/zlib"

	"github.com/snesbench/snesbench/internal/sim"
)

// pictureEncoder writes PNGs of red, green and blue. A palette would be smaller, but
// its indices pass for grey in NumPy. image/png tries five filters on each row, which
// is several times slower and, for pixel art, no smaller: see BenchmarkPNG.
type pictureEncoder struct {
	deflate *zlib.Writer
	rows    []byte
	packed  bytes.Buffer
	// last is the picture of encoded, since many games hold one for a while.
	last    sim.Picture
	encoded []byte
}

const (
	pngSignature = "\x89PNG\r\n\x1a\n"
	// pngRGB is the rest of a header: 8 bits for each of three channels, and no interlace.
	pngRGB = "\x08\x02\x00\x00\x00"
	// pngLevel is the last of zlib's quick ones.
	pngLevel = 6
)

// png is valid until the next call.
func (e *pictureEncoder) png(p sim.Picture) []byte {
	if e.encoded != nil && p.Equal(e.last) {
		return e.encoded
	}
	e.last, e.rows = p, e.rows[:0]
	size := image.Pt(p.Width, p.Height)
	for y := range p.Height {
		e.rows = p.AppendRGB(append(e.rows, 0), size, image.Rect(0, y, p.Width, y+1)) // after the row's filter, which is none
	}
	if e.deflate == nil {
		e.deflate, _ = zlib.NewWriterLevel(nil, pngLevel) // the level is valid
	}
	e.packed.Reset()
	e.deflate.Reset(&e.packed)
	_, _ = e.deflate.Write(e.rows) // a buffer takes everything
	_ = e.deflate.Close()
	header := binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(p.Width)), uint32(p.Height))
	e.encoded = appendChunk(append(e.encoded[:0], pngSignature...), "IHDR", append(header, pngRGB...))
	e.encoded = appendChunk(appendChunk(e.encoded, "IDAT", e.packed.Bytes()), "IEND", nil)
	return e.encoded
}

func appendChunk(to []byte, name string, body []byte) []byte {
	to = binary.BigEndian.AppendUint32(to, uint32(len(body)))
	start := len(to)
	to = append(append(to, name...), body...)
	return binary.BigEndian.AppendUint32(to, crc32.ChecksumIEEE(to[start:]))
}
