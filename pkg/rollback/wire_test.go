package rollback

import (
	"bytes"
	"encoding/hex"
	"os"
	"reflect"
	"strings"
	"testing"
)

// version1 is what the lines of testdata/wire-v1.hex say.
var version1 = []message{
	{
		kind: kindInputs, sender: 1, sequence: 0x102, sent: 0x01020304,
		flags: flagEcho | flagTiming, ackSequence: 0xff, echo: 0x0a0b0c0d, origin: 0xfffffff0, transit: 40000,
		ackFrames: 250, ackChecksums: 3, firstFrame: 248, runs: []byte{0x80, 0, 5, 0x01, 0x40, 2},
		firstChecksum: 3, checksums: []byte{1, 2, 3, 4, 5, 6, 7, 8},
	},
	{kind: kindChecksums, sender: 2, sequence: 7, sent: 9, firstChecksum: 1, checksums: []byte{8, 7, 6, 5, 4, 3, 2, 1}},
	{kind: kindSummary, sender: 2, sequence: 8, sent: 10, frame: 60, rollbacks: 4, stalls: 1, rttMicros: 83000},
	{kind: kindDisconnect, sender: 1, sequence: 9, sent: 11, reason: leftDesync, frame: 120},
}

func TestVersion1Packets(t *testing.T) {
	var text strings.Builder
	for _, m := range version1 {
		text.WriteString(hex.EncodeToString(seal(checksumSealer{}, m.appendTo(nil))) + "\n")
	}
	stored, err := os.ReadFile("testdata/wire-v1.hex")
	if err != nil || string(stored) != text.String() {
		t.Fatalf("the packets are now\n%s%v", text.String(), err)
	}
	for i, line := range strings.Fields(string(stored)) {
		packet, _ := hex.DecodeString(line)
		content, ok := unseal(checksumSealer{}, packet)
		var m message
		if !ok || !m.parse(content) || !reflect.DeepEqual(m, version1[i]) {
			t.Errorf("packet %d reads as %+v", i, m)
		}
		for length := range content {
			if m.parse(content[:length]) {
				t.Errorf("packet %d parses when cut to %d bytes", i, length)
			}
		}
		if content[2]++; m.parse(content) {
			t.Errorf("packet %d parses with another version", i)
		}
	}
}

// FuzzPacket gives a peer arbitrary content under a right tag. What parses must
// be written back the same, and the peer must keep to Op's contract and end.
func FuzzPacket(f *testing.F) {
	for _, m := range version1 {
		m.sender = 2
		f.Add(m.appendTo(nil), false)
		m.firstFrame, m.firstChecksum = 2, 0
		f.Add(m.appendTo(nil), true)
	}
	f.Fuzz(func(t *testing.T, content []byte, loose bool) {
		var m message
		if m.parse(content) && !bytes.Equal(m.appendTo(nil), content) {
			t.Fatalf("%x is written back as %x", content, m.appendTo(nil))
		}
		settings := DefaultSettings(20)
		settings.ChecksumInterval, settings.Timeout = 4, settings.Rate.Span(20)
		settings.Protocol = Protocol{LooseChecksums: loose, TickBound: loose}
		r := newRig(t, settings, [2]Options{})
		for range 4 {
			r.tick(0)
		}
		r.sides[0].Receive(r.now, seal(checksumSealer{}, bytes.Clone(content)))
		r.playOut()
	})
}
