package udp

import (
	"crypto/hmac"
	"crypto/sha256"
	"hash"

	"github.com/snesbench/snesbench/pkg/rollback"
)

// Each use of the key has its own derived key, so no datagram passes for another sort.
const (
	forGreetings  = "snesbench greeting"
	forPlay       = "snesbench play"
	forTrails     = "snesbench trail"
	forSpectators = "snesbench spectator"
	forMatchID    = "snesbench match id"
)

// sealer is HMAC-SHA256 as a rollback.Sealer, for one goroutine.
type sealer struct {
	mac hash.Hash
	sum []byte
}

func newSealer(secret []byte) *sealer { return &sealer{mac: hmac.New(sha256.New, secret)} }

func (s *sealer) Tag(packet []byte) [rollback.TagSize]byte {
	s.mac.Reset()
	s.mac.Write(packet)
	s.sum = s.mac.Sum(s.sum[:0])
	return [rollback.TagSize]byte(s.sum)
}

func (s *sealer) seal(content []byte) []byte {
	tag := s.Tag(content)
	return append(content, tag[:]...)
}

// open checks the tag in constant time, and looks at nothing else.
func (s *sealer) open(datagram []byte) (content []byte, ok bool) {
	return s.openCut(datagram, rollback.TagSize)
}

// openCut is open for a tag of which only the first bytes were sent.
func (s *sealer) openCut(datagram []byte, tagSize int) (content []byte, ok bool) {
	if len(datagram) < tagSize || len(datagram) > rollback.MaxPacketSize {
		return nil, false
	}
	content = datagram[:len(datagram)-tagSize]
	tag := s.Tag(content)
	return content, hmac.Equal(tag[:tagSize], datagram[len(content):])
}

// forSpectators is the key that can only watch. It does not give this one away.
func (k Key) forSpectators() Key { return keyOf(k.derive(forSpectators)) }

// derive is the key for one purpose and, if nonces are given, for one match.
func (k Key) derive(purpose string, nonces ...nonce) []byte {
	label := []byte(purpose)
	for _, n := range nonces {
		label = append(label, n[:]...)
	}
	derived := newSealer(k.secret()).Tag(label)
	return derived[:]
}
