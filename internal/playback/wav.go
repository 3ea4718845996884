package playback

import (
	"encoding/binary"
	"fmt"
	"io"
	"math"

	"github.com/snesbench/snesbench/internal/files"
)

const (
	wavChannels    = 2
	wavSampleBytes = 2
	wavFormatPCM   = 1
	wavFormatBytes = 16
	// wavOverhead is what the RIFF chunk's size counts beside the samples.
	wavOverhead = 36
)

type wavHeader struct {
	RIFF                      [4]byte
	Size                      uint32
	WAVE, Fmt                 [4]byte
	FmtSize                   uint32
	Format, Channels          uint16
	SampleRate, ByteRate      uint32
	BlockAlign, BitsPerSample uint16
	Data                      [4]byte
	DataSize                  uint32
}

// WAV is a file of 16-bit stereo sound being written.
type WAV struct {
	out    *files.Output
	header wavHeader
}

// newWAV starts a file. Its header is right after finish.
func newWAV(out *files.Output, sampleRate int) (*WAV, error) {
	const block = wavChannels * wavSampleBytes
	tag := func(name string) [4]byte { return [4]byte([]byte(name)) }
	w := &WAV{out, wavHeader{
		RIFF: tag("RIFF"), WAVE: tag("WAVE"), Fmt: tag("fmt "), Data: tag("data"),
		FmtSize: wavFormatBytes, Format: wavFormatPCM, Channels: wavChannels,
		SampleRate: uint32(sampleRate), ByteRate: uint32(sampleRate) * block,
		BlockAlign: block, BitsPerSample: 8 * wavSampleBytes,
	}}
	return w, binary.Write(out, binary.LittleEndian, w.header)
}

// Add appends interleaved samples.
func (w *WAV) Add(samples []int16) error {
	size := int64(w.header.DataSize) + int64(len(samples))*wavSampleBytes
	if size > math.MaxUint32-wavOverhead {
		return fmt.Errorf("%s is full: a WAV file holds 4 GiB, about 9 hours; play fewer frames", w.out.Path())
	}
	w.header.DataSize = uint32(size)
	return binary.Write(w.out, binary.LittleEndian, samples)
}

// finish puts the final length in the header.
func (w *WAV) finish() error {
	w.header.Size = w.header.DataSize + wavOverhead
	return binary.Write(io.NewOffsetWriter(w.out, 0), binary.LittleEndian, w.header)
}
