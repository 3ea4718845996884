package video

import (
	"encoding/binary"
	"image"
	"io"
	"math"
	"slices"

	"github.com/snesbench/snesbench/pkg/clock"
)

// aviStream writes raw pictures and sound as an AVI without an index. One stream
// needs one pipe, which every system can give a child, and cannot deadlock.
type aviStream struct {
	out    io.Writer
	buffer []byte // what goes before the next picture: at first, the file's header
	frames int
}

const (
	pixelBytes  = 4
	sampleBytes = 2
	formatPCM   = 1
	// unknownSize is that of a chunk which lasts as long as the stream.
	unknownSize = math.MaxUint32
)

type fourCC [4]byte

func code(name string) fourCC { return fourCC([]byte(name)) }

// The headers, with the names of Microsoft's AVI RIFF File Reference.
type (
	mainHeader struct {
		MicroSecPerFrame, MaxBytesPerSec, PaddingGranularity, Flags uint32
		TotalFrames, InitialFrames, Streams, SuggestedBufferSize    uint32
		Width, Height                                               uint32
		Reserved                                                    [4]uint32
	}
	streamHeader struct {
		Type, Handler                     fourCC
		Flags, PriorityAndLanguage        uint32
		InitialFrames, Scale, Rate, Start uint32
		Length, SuggestedBufferSize       uint32
		Quality, SampleSize               uint32
		Frame                             [4]uint16
	}
	bitmapInfoHeader struct {
		Size, Width, Height uint32
		Planes, BitCount    uint16
		Compression         fourCC
		Rest                [5]uint32
	}
	waveFormat struct {
		FormatTag, Channels           uint16
		SamplesPerSec, AvgBytesPerSec uint32
		BlockAlign, BitsPerSample     uint16
	}
)

func chunkHeader(to []byte, name string, size uint32) []byte {
	return binary.LittleEndian.AppendUint32(append(to, name...), size)
}

func chunk[T mainHeader | streamHeader | bitmapInfoHeader | waveFormat](name string, header T) []byte {
	// Appending a struct of fixed size cannot fail.
	data, _ := binary.Append(chunkHeader(nil, name, uint32(binary.Size(header))), binary.LittleEndian, header)
	return data
}

func list(name string, chunks ...[]byte) []byte {
	body := append([]byte(name), slices.Concat(chunks...)...)
	return append(chunkHeader(nil, "LIST", uint32(len(body))), body...)
}

func newAVIStream(out io.Writer, size image.Point, rate clock.Rate, sampleRate int) *aviStream {
	for rate.Ticks > math.MaxInt32 || rate.Seconds > math.MaxInt32 {
		rate.Ticks, rate.Seconds = rate.Ticks/2, rate.Seconds/2
	}
	width, height := uint32(size.X), uint32(size.Y)
	streams := [][]byte{list("strl",
		chunk("strh", streamHeader{Type: code("vids"), Handler: code("RGBA"), Scale: uint32(rate.Seconds), Rate: uint32(rate.Ticks)}),
		chunk("strf", bitmapInfoHeader{
			Size: uint32(binary.Size(bitmapInfoHeader{})), Width: width, Height: height,
			Planes: 1, BitCount: 8 * pixelBytes, Compression: code("RGBA"),
		}))}
	if hertz := uint32(sampleRate); hertz > 0 {
		const block = channels * sampleBytes
		streams = append(streams, list("strl",
			chunk("strh", streamHeader{Type: code("auds"), Scale: 1, Rate: hertz, SampleSize: block}),
			chunk("strf", waveFormat{formatPCM, channels, hertz, hertz * block, block, 8 * sampleBytes})))
	}
	main := chunk("avih", mainHeader{
		MicroSecPerFrame: uint32(rate.Span(1).Microseconds()), Streams: uint32(len(streams)), Width: width, Height: height,
	})
	return &aviStream{out: out, buffer: slices.Concat(
		chunkHeader(nil, "RIFF", unknownSize), []byte("AVI "), list("hdrl", main, slices.Concat(streams...)),
		chunkHeader(nil, "LIST", unknownSize), []byte("movi"),
	)}
}

func (a *aviStream) write(picture *image.RGBA, sound []int16) error {
	if len(sound) > 0 {
		a.buffer = chunkHeader(a.buffer, "01wb", uint32(len(sound)*sampleBytes))
		for _, sample := range sound {
			a.buffer = binary.LittleEndian.AppendUint16(a.buffer, uint16(sample))
		}
	}
	a.buffer = chunkHeader(a.buffer, "00dc", uint32(len(picture.Pix)))
	if _, err := a.out.Write(a.buffer); err != nil {
		return err
	}
	a.buffer = a.buffer[:0]
	a.frames++
	_, err := a.out.Write(picture.Pix)
	return err
}
