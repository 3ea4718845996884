package rollback

import (
	"encoding/binary"

	"github.com/zeebo/xxh3"
)

// TagSize is the length of the tag that ends every packet.
const TagSize = 32

// Sealer makes a packet's tag from the bytes before it. A peer checks the tag in
// constant time before it parses anything. On a real network use HMAC-SHA256
// with a key that is new for each match: the packet itself names its sender and
// has a sequence number, which stops reflection and replay within the match.
type Sealer interface {
	Tag(packet []byte) [TagSize]byte
}

// checksumSealer catches corruption and nothing else.
type checksumSealer struct{}

func (checksumSealer) Tag(packet []byte) (tag [TagSize]byte) {
	binary.BigEndian.PutUint64(tag[:], xxh3.Hash(packet))
	return tag
}

func seal(sealer Sealer, packet []byte) []byte {
	sealed := extend(packet, TagSize)
	tag := (*[TagSize]byte)(sealed[len(packet):])
	if _, plain := sealer.(checksumSealer); plain { // Tag, without the copies
		*tag = [TagSize]byte{}
		binary.BigEndian.PutUint64(tag[:], xxh3.Hash(packet))
	} else {
		*tag = sealer.Tag(packet)
	}
	return sealed
}

func unseal(sealer Sealer, packet []byte) (content []byte, ok bool) {
	if len(packet) < TagSize || len(packet) > MaxPacketSize {
		return nil, false
	}
	content = packet[:len(packet)-TagSize]
	given := (*[TagSize]byte)(packet[len(content):])
	if _, plain := sealer.(checksumSealer); plain {
		padding := binary.NativeEndian.Uint64(given[8:]) | binary.NativeEndian.Uint64(given[16:]) | binary.NativeEndian.Uint64(given[24:])
		return content, padding == 0 && binary.BigEndian.Uint64(given[:]) == xxh3.Hash(content)
	}
	tag := sealer.Tag(content)
	// A word at a time takes a constant time too, and a fifth of subtle's.
	var differing uint64
	for i := 0; i < TagSize; i += 8 {
		differing |= binary.NativeEndian.Uint64(tag[i:i+8]) ^ binary.NativeEndian.Uint64(given[i:i+8])
	}
	return content, differing == 0
}
