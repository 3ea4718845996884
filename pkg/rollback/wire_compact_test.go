package rollback

import (
	"bytes"
	"encoding/hex"
	"reflect"
	"testing"
)

func TestCompactPackets(t *testing.T) {
	full := version1[0]
	full.ackSequence = 0
	bare := message{kind: kindInputs, sender: 2, sequence: 1, sent: 2, flags: flagDelay, ackSequence: 5, firstFrame: 3, runs: []byte{}}
	for want, m := range map[string]message{
		"938202010203040a0b0c0dfffffff000009c40fa01030303010102030405060708800005014002": full,
		"c8010000000205000006":                        bare,
		hex.EncodeToString(version1[3].appendTo(nil)): version1[3],
	} {
		packet := sealCompact(checksumSealer{}, m.appendCompact(nil))
		content, ok := unsealCompact(checksumSealer{}, packet)
		var read message
		if got := hex.EncodeToString(content); got != want || !ok || !read.parseCompact(content) || !reflect.DeepEqual(read, m) {
			t.Errorf("%s reads as %+v", got, read)
		}
		for bit := range 8 * len(packet) {
			flipped := bytes.Clone(packet)
			flipped[bit/8] ^= 1 << (bit % 8)
			if _, ok := unsealCompact(checksumSealer{}, flipped); ok {
				t.Errorf("%s passes with bit %d flipped", want, bit)
			}
		}
	}
}

// FuzzCompactPacket gives a peer arbitrary content under a right tag. It must keep to Op's contract and end.
func FuzzCompactPacket(f *testing.F) {
	for _, m := range version1 {
		m.sender, m.firstFrame, m.firstChecksum = 2, 2, 0
		f.Add(m.appendCompact(nil))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		settings := DefaultSettings(20)
		settings.ChecksumInterval, settings.Timeout, settings.Protocol.Compact = 4, settings.Rate.Span(20), true
		r := newRig(t, settings, [2]Options{})
		for range 4 {
			r.tick(0)
		}
		r.sides[0].Receive(r.now, sealCompact(checksumSealer{}, bytes.Clone(content)))
		r.playOut()
	})
}
