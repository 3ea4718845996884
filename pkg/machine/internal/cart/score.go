package cart

import (
	"bytes"
	"slices"
)

// The weight of each sign that a header is real. No one sign is needed, since
// homebrew leaves any of them out, and none is enough, since data can mimic it.
const (
	scoreChecksum    = 6 // the checksum is right
	scoreComplement  = 5
	scoreErased      = 5 // as much as a header of zeros gets for its title, sizes and country
	scoreNativeMode  = 4 // CLC, XCE soon after reset
	scoreFirstOpcode = 3
	scoreMapMode     = 3
	scoreTitle       = 2
	scoreSizes       = 2
	scoreCountry     = 1
	scoreFatalOpcode = -6

	plausibleScore = 7
)

var (
	// SEI, CLC, SEC, CLD, STZ, JMP, JML, REP, SEP, JSR, JSL, LDA #, LDX #, BRA
	likelyFirstOpcodes = []byte{0x78, 0x18, 0x38, 0xD8, 0x9C, 0x4C, 0x5C, 0xC2, 0xE2, 0x20, 0x22, 0xA9, 0xA2, 0x80}
	// BRK, COP, STP, WDM, erased ROM, and returns with nothing on the stack
	fatalFirstOpcodes = []byte{0x00, 0x02, 0xDB, 0x42, 0xFF, 0x40, 0x60, 0x6B}
	enterNativeMode   = []byte{0x18, 0xFB}
)

// findHeader returns the dump in the order of its addresses, without a copier's
// header, and its most plausible cartridge header. The note says what was assumed.
func findHeader(file []byte) (_ []byte, _ header, note string) {
	dump, other := file, file[min(copierHeaderSize, len(file)):]
	if len(file)%kib == copierHeaderSize {
		dump, other = other, dump
	}
	best := bestHeader(dump)
	// A trimmed or overlong file's size says nothing about a copier's header.
	if len(file)%(32*kib) != 0 {
		if h := bestHeader(other); h.score > best.score {
			dump, best = other, h
		}
	}
	plain, note := unscramble(dump, &best)
	if plain != nil {
		dump, best = plain, readHeader(plain, HiROM, checksum(plain))
	}
	if best.erased() {
		note = "the header is erased, so the ROM is read as an NTSC " + best.layout.String() + " without RAM or a chip; --region sets another region"
	}
	return dump, best, note
}

func bestHeader(dump []byte) header {
	if len(dump) == 0 {
		return header{}
	}
	sum := checksum(dump)
	best := readHeader(dump, LoROM, sum)
	if h := readHeader(dump, HiROM, sum); h.score > best.score {
		best = h
	}
	if len(dump) > lowerROMSize {
		// These dumps often repeat the header in their first bank, so a tie goes to the larger map.
		for _, layout := range []Layout{ExLoROM, ExHiROM} {
			if h := readHeader(dump, layout, sum); h.score >= best.score {
				best = h
			}
		}
	}
	return best
}

// readHeader scores the header that layout would show to the CPU.
func readHeader(dump []byte, layout Layout, sum uint16) header {
	size := paddedSize(dump)
	read := func(into []byte, address uint16) {
		for i := range into {
			if offset := Mirror(romOffset(layout, uint32(address)+uint32(i)), size); offset < len(dump) {
				into[i] = dump[offset]
			}
		}
	}
	h := header{layout: layout}
	read(h.bytes[:], headerAddress)
	reset := h.word(fieldReset)
	if reset < upperHalf {
		return h
	}
	var code [24]byte
	read(code[:], reset)
	paired := h.word(fieldChecksum) == ^h.word(fieldComplement)
	for _, sign := range []struct {
		seen   bool
		weight int
	}{
		{h.erased(), scoreErased},
		{paired, scoreComplement},
		{paired && h.word(fieldChecksum) == sum, scoreChecksum},
		{bytes.Contains(code[:], enterNativeMode), scoreNativeMode},
		{slices.Contains(likelyFirstOpcodes, code[0]), scoreFirstOpcode},
		{slices.Contains(fatalFirstOpcodes, code[0]), scoreFatalOpcode},
		{h.matchesLayout(), scoreMapMode},
		{!slices.ContainsFunc(h.titleBytes(), func(c byte) bool { return c != 0 && !isTitleCharacter(c) }), scoreTitle},
		{h.bytes[fieldROMSize] <= maxROMSizeCode && h.bytes[fieldRAMSize] <= maxRAMSizeCode, scoreSizes},
		{h.bytes[fieldCountry] <= lastCountry, scoreCountry},
	} {
		if sign.seen {
			h.score += sign.weight
		}
	}
	return h
}

// matchesLayout reports whether the map mode names the place where the header was found.
func (h *header) matchesLayout() bool {
	const modeLoROM, modeHiROM, modeSDD1, modeSA1, modeExHiROM, modeSPC7110 = 0, 1, 2, 3, 5, 10
	mode, valid := h.mapMode()
	switch mode {
	case modeLoROM, modeSDD1, modeSA1:
		return valid && h.layout.halfBanks()
	case modeHiROM, modeSPC7110:
		return valid && h.layout == HiROM
	}
	return valid && mode == modeExHiROM && h.layout == ExHiROM
}

// checksum adds up the dump as mirrored to the next power of two.
func checksum(dump []byte) (sum uint16) {
	size, span := paddedSize(dump), PageSize
	for span < size {
		span *= 2
	}
	for page := 0; page < span; page += PageSize {
		start := Mirror(page, size)
		for _, b := range dump[start:min(start+PageSize, len(dump))] {
			sum += uint16(b)
		}
	}
	return sum
}
