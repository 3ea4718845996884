package input

import (
	"crypto/sha256"
	"encoding/binary"
)

// SHA256 identifies the inputs, whatever file they came from.
func (r *Recording) SHA256() [sha256.Size]byte {
	var words []byte
	for _, frame := range r.Frames {
		words = binary.BigEndian.AppendUint32(words, uint32(frame[0])<<16|uint32(frame[1]))
	}
	return sha256.Sum256(words)
}
