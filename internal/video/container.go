package video

import (
	"encoding/binary"
	"io"
	"math/bits"
)

// Some versions of ffmpeg exit with 0 after the disk has refused their last
// writes. So each of these reports whether a file ends where its format says.

func bytesAt(file *io.SectionReader, offset int64, count int) []byte {
	data := make([]byte, count)
	_, _ = file.ReadAt(data, offset) // past the end it stays zero, which no check accepts
	return data
}

// wholeMP4 walks the boxes of ISO/IEC 14496-12, which a .mov has too. The index is written last.
func wholeMP4(file *io.SectionReader) bool {
	const headerBytes, largeSizeFollows = 8, 1
	at, indexed := int64(0), false
	for at < file.Size() {
		header := bytesAt(file, at, 2*headerBytes)
		size := int64(binary.BigEndian.Uint32(header))
		if size == largeSizeFollows {
			size = int64(binary.BigEndian.Uint64(header[headerBytes:]))
		}
		if size < headerBytes || size > file.Size()-at {
			return false
		}
		at, indexed = at+size, indexed || string(header[4:headerBytes]) == "moov"
	}
	return indexed
}

// wholeWebM walks the two elements of RFC 8794: the header, and the segment, whose size is written last.
func wholeWebM(file *io.SectionReader) bool {
	const idBytes, maxSizeBytes = 4, 8
	var at int64
	for range 2 {
		field := binary.BigEndian.Uint64(bytesAt(file, at+idBytes, maxSizeBytes))
		width := bits.LeadingZeros64(field) + 1
		if width > maxSizeBytes {
			return false
		}
		at += idBytes + int64(width) + int64(field<<width>>(64-7*width))
	}
	return at == file.Size()
}

func endsWith(trailer string) func(*io.SectionReader) bool {
	return func(file *io.SectionReader) bool {
		return string(bytesAt(file, file.Size()-int64(len(trailer)), len(trailer))) == trailer
	}
}

var (
	// A GIF ends with an empty block and the trailer.
	wholeGIF = endsWith("\x00;")
	wholePNG = endsWith("IEND\xae\x42\x60\x82")
)
