package cart

// Game Doctor and UFO copiers store HiROM with every bank's upper half first, and
// then every lower half. Such a file has its header and its reset code where a
// LoROM has them, and the same checksum. Only the map mode tells the two apart,
// and some LoROMs have a wrong one, or a title that runs over it.

const (
	halfBank             = 32 * kib
	slowHiROM, fastHiROM = 0x21, 0x31
)

const (
	noteInterleaved = "the header is where a LoROM has it but says HiROM, so the ROM is read as an interleaved copier's dump; " +
		"if the game does not run and is a LoROM, set the byte at $7FD5 to $20"
	noteLongTitle = "the header's title seems to run over its map mode, so the ROM is read as a LoROM; " +
		"if the game does not run and is an interleaved copier's dump, set the byte at $7FD4 to $20"
)

// unscramble gives the HiROM of which dump, with the LoROM header h, is the
// interleaved form, or nil if it is a LoROM. The note is for a choice that the code does not settle.
func unscramble(dump []byte, h *header) (plain []byte, note string) {
	mode := h.bytes[fieldMapMode]
	if h.layout != LoROM || len(dump)%(2*halfBank) != 0 || mode != slowHiROM && mode != fastHiROM {
		return nil, ""
	}
	plain = deinterleave(dump)
	const enough, margin = 3, 2 // calls, and how many times those of the other reading
	asLoROM, asHiROM := soundCalls(dump, LoROM), soundCalls(plain, HiROM)
	last := h.bytes[fieldMapMode-1]
	switch {
	case asHiROM >= enough && asHiROM >= margin*asLoROM:
		return plain, ""
	case asLoROM >= enough && asLoROM >= margin*asHiROM:
		return nil, ""
	case last != ' ' && isTitleCharacter(last):
		return nil, noteLongTitle
	}
	return plain, noteInterleaved
}

func deinterleave(dump []byte) []byte {
	plain := make([]byte, 0, len(dump))
	upper, lower := dump[:len(dump)/2], dump[len(dump)/2:]
	for at := 0; at < len(upper); at += halfBank {
		plain = append(append(plain, lower[at:at+halfBank]...), upper[at:at+halfBank]...)
	}
	return plain
}

// soundCalls counts the places that a JSL calls and that look like the start of a
// subroutine under this layout: just after a return, with a usual first instruction.
// The first half of the file has the same addresses under both, so calls into it show nothing.
func soundCalls(dump []byte, layout Layout) int {
	const jsl, rtl, rts = 0x22, 0x6B, 0x60
	// PHP, PHB, PHD, PHA, PHX, PHY, REP, SEP
	opening := [256]bool{0x08: true, 0x8B: true, 0x0B: true, 0x48: true, 0xDA: true, 0x5A: true, 0xC2: true, 0xE2: true}
	image := Image{ROM: dump, Board: Board{Layout: layout}}
	shared := func(offset int) bool {
		return layout == LoROM && offset < len(dump)/2 || layout == HiROM && offset&upperHalf != 0
	}
	called := map[int]bool{}
	for at := 0; at+3 < len(dump); at++ {
		if dump[at] != jsl {
			continue
		}
		target := uint32(dump[at+1]) | uint32(dump[at+2])<<8 | uint32(dump[at+3])<<16
		if layout == LoROM && target&upperHalf == 0 {
			continue // a mirror, which no LoROM's code uses
		}
		if area, offset := image.Map(target); area == ROM && offset > 0 && !shared(offset) &&
			opening[dump[offset]] && (dump[offset-1] == rtl || dump[offset-1] == rts) {
			called[offset] = true
		}
	}
	return len(called)
}
