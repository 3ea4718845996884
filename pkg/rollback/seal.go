package rollback

import (
	"crypto/subtle"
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
	tag := sealer.Tag(packet)
	return append(packet, tag[:]...)
}

func unseal(sealer Sealer, packet []byte) (content []byte, ok bool) {
	if len(packet) < TagSize || len(packet) > MaxPacketSize {
		return nil, false
	}
	content = packet[:len(packet)-TagSize]
	tag := sealer.Tag(content)
	return content, subtle.ConstantTimeCompare(tag[:], packet[len(content):]) == 1
}
