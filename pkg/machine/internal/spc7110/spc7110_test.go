package spc7110

import (
	"encoding/hex"
	"testing"
)

// The example is from fullsnes's notes on the chip.
func TestThePublishedExampleInEveryMode(t *testing.T) {
	const want = "Test123.ABCDABCDAAAAAAAAaaaabbbbccccdddd7654321076543210.Test123"
	for mode, text := range []string{
		"68913615F8BF42352F673DB7AA05B4F7707A2620EA582C096100C5008C6FFFD1429DEE7F7287DFD65F92650000",
		"4BF6801E3A4C426CDA160FC644ED641077AF500005C0012722B0835105324A1E7493087607E53212B4999E55A3F800",
		"13B327A6F45CD8ED6C6DF87680A78720394B371ACC3FE43DBE652D897E0B0AD346D50C1FD381F3ADDDE85CC0BD62AACBF8B53800",
	} {
		stream, _ := hex.DecodeString(text)
		rom := make([]byte, 2*mib)
		copy(rom[mib:], append([]byte{byte(mode), 0, 0, entrySize}, stream...))
		s := New(rom, nil)
		s.Reset(true)
		s.Write(firstPort+portEntry, 0)
		s.Write(firstPort+portSkip+1, 0)
		got := make([]byte, len(want))
		for i := range got {
			got[i] = s.Read(firstPort+portOutput, 0)
		}
		if string(got) != want {
			t.Errorf("mode %d gives %q", mode, got)
		}
	}
}

func TestASeventhMiBAppearsInBank40(t *testing.T) {
	rom := make([]byte, expandedSize)
	rom[6*mib+0x12345] = 7
	if got := New(rom, nil).Read(0x412345, 0); got != 7 {
		t.Errorf("read %d", got)
	}
}
