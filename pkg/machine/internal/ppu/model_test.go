package ppu

// The model is the picture as the references describe it, one pixel at a time.
// It shares no code and no table with the renderer.

type modelPixel struct {
	letter byte // as in the priority lists; 0 for the backdrop
	layer  int
	index  uint8
	colour uint16
	math   bool
}

// modelOrder lists the layers from front to back: digits are sprite priorities,
// and a capital is a background's high priority.
func modelOrder(s *State) string {
	switch mode := s.bgmode & 7; {
	case mode == 0:
		return "3AB2ab1CD0cd"
	case mode == 1 && s.bgmode&8 != 0:
		return "C3AB2ab10c"
	case mode == 1:
		return "3AB2ab1C0c"
	case mode == 7:
		return "32B1a0b"
	}
	return "3A2B1a0b"
}

var modelPlanes = [8][4]int{{2, 2, 2, 2}, {4, 4, 2}, {4, 4}, {8, 4}, {8, 2}, {4, 2}, {4}}

func modelWord(s *State, address int) int {
	return int(s.vram[2*address&0xFFFF]) + 256*int(s.vram[(2*address+1)&0xFFFF])
}

func modelCGRAM(s *State, index int) uint16 {
	return uint16(s.cgram[2*index]) + 256*uint16(s.cgram[2*index+1]&0x7F)
}

func modelTilePixel(s *State, address, planes, x, y int) (colour int) {
	for plane := range planes {
		colour |= modelWord(s, address+plane/2*8+y) >> (plane%2*8 + 7 - x) & 1 << plane
	}
	return colour
}

func modelWide(s *State) bool { return s.bgmode&7 == 5 || s.bgmode&7 == 6 }

func modelEntry(s *State, bg, x, y int) (entry, tileWidth, tileHeight int) {
	tileHeight = 8 << (s.bgmode >> (4 + bg) & 1)
	tileWidth = tileHeight
	if modelWide(s) {
		tileWidth = 16
	}
	sc, column, row := int(s.bgsc[bg]), x/tileWidth%64, y/tileHeight%64
	screen := [4]int{0, column / 32, row / 32, column/32 + row/32*2}[sc&3]
	return modelWord(s, (sc>>2+screen)*1024+row%32*32+column%32), tileWidth, tileHeight
}

func modelDirect(colour, palette int) uint16 {
	return uint16(colour&7*4 + palette&1*2 + (colour>>3&7*4+palette>>1&1*2)<<5 + (colour>>6*8+palette>>2*4)<<10)
}

func modelBackground(s *State, bg, x, y, half int) (pixel modelPixel) {
	mode, size, mosaic := int(s.bgmode&7), int(s.mosaic>>4)+1, s.mosaic>>bg&1 != 0
	if mosaic {
		x, half = x/size*size, 0
	}
	if mode == 7 && s.mosaic&1 != 0 || mode != 7 && mosaic {
		y = (y-1)/size*size + 1
	}
	if mode == 7 {
		return modelMode7(s, bg, x, y)
	}
	planes := modelPlanes[mode][bg]
	if planes == 0 {
		return pixel
	}
	scale := 1
	if modelWide(s) {
		scale = 2
		if s.setini&1 != 0 {
			if y *= 2; s.field && !mosaic {
				y++
			}
		}
	}
	hofs, vofs := int(s.hofs[bg])*scale, int(s.vofs[bg])
	if column := (x + hofs%8/scale) / 8; column > 0 && (mode == 2 || mode == 4 || mode == 6) {
		at := (int(s.hofs[2])/8 + column - 1) * 8 * scale
		h, _, _ := modelEntry(s, 2, at, int(s.vofs[2]))
		v, _, _ := modelEntry(s, 2, at, int(s.vofs[2])+8)
		if mode == 4 {
			if v = 0; h >= 0x8000 {
				h, v = 0, h
			}
		}
		if h>>(13+bg)&1 != 0 {
			hofs = h&0x3F8 + hofs%8
		}
		if v>>(13+bg)&1 != 0 {
			vofs = v & 0x3FF
		}
	}
	x, y = x*scale+hofs+half*(scale-1), y+vofs
	entry, w, h := modelEntry(s, bg, x, y)
	x, y = x%w, y%h
	if entry&0x4000 != 0 {
		x = w - 1 - x
	}
	if entry&0x8000 != 0 {
		y = h - 1 - y
	}
	tile, base := (entry+x/8+y/8*16)%1024, int(s.bgnba[bg/2]>>(bg%2*4)&15)*4096
	colour, palette := modelTilePixel(s, base+tile*4*planes, planes, x%8, y%8), entry>>10&7
	if colour == 0 {
		return pixel
	}
	index := (palette<<planes + colour) % 256
	if mode == 0 {
		index += 32 * bg
	}
	pixel = modelPixel{"abcdABCD"[bg+entry>>13&1*4], bg, uint8(index), modelCGRAM(s, index), true}
	if planes == 8 && s.cgwsel&1 != 0 {
		pixel.colour = modelDirect(colour, palette)
	}
	return pixel
}

func modelMode7(s *State, bg, x, y int) (pixel modelPixel) {
	if bg > 1 || bg == 1 && s.setini&0x40 == 0 {
		return pixel
	}
	x, y = x^int(s.m7sel&1)*255, y^int(s.m7sel>>1&1)*255
	var scroll, at [2]int
	for i := range 2 {
		difference := int(s.m7ofs[i]) - int(s.centre[i])
		scroll[i] = difference&1023 - difference>>13&1*1024
	}
	for i := range 2 {
		along, down := int(s.matrix[2*i]), int(s.matrix[2*i+1])
		at[i] = (along*scroll[0]&^63+down*scroll[1]&^63+down*y&^63+along*x)>>8 + int(s.centre[i])
	}
	tile := modelWord(s, at[1]&1023/8*128+at[0]&1023/8) % 256
	if s.m7sel&0x80 != 0 && (min(at[0], at[1]) < 0 || max(at[0], at[1]) > 1023) {
		if tile = 0; s.m7sel&0x40 == 0 {
			return pixel
		}
	}
	colour, letter := modelWord(s, tile*64+at[1]&7*8+at[0]&7)/256, byte('a')
	if bg == 1 {
		colour, letter = colour%128, "bB"[colour/128]
	}
	if colour == 0 {
		return pixel
	}
	pixel = modelPixel{letter, bg, uint8(colour), modelCGRAM(s, colour), true}
	if bg == 0 && s.cgwsel&1 != 0 {
		pixel.colour = modelDirect(colour, 0)
	}
	return pixel
}

// modelSprites is what the scan of a line draws on the next one, and the flags it sets.
func modelSprites(s *State, line int) (pixels [256]modelPixel, rangeOver, timeOver bool) {
	type found struct{ n, x, w, row int }
	var list []found
	for i := range 128 {
		n := i
		if s.oamPriority {
			n = (i + int(s.oamAddress)/4 + int(s.oamAddress%4/3)*line) % 128
		}
		high := int(s.oam[512+n/4]) >> (n % 4 * 2)
		w := [2][8]int{{8, 8, 8, 16, 16, 32, 16, 16}, {16, 32, 64, 32, 64, 64, 32, 32}}[high>>1&1][s.obsel>>5]
		h, x, row := w, int(s.oam[4*n])-high&1*256, (line-int(s.oam[4*n+1]))&255
		if s.obsel>>5 == 6 || s.obsel>>5 == 7 && w == 16 {
			h *= 2
		}
		if s.setini&2 != 0 {
			if row *= 2; s.field {
				row++
			}
			if w == 16 {
				h = 16
			}
		}
		if row < h && (x > -w || x == -256) {
			list = append(list, found{n, x, w, row})
		}
	}
	slivers := 0
	for i := min(len(list), 32) - 1; i >= 0; i-- {
		f := list[i]
		tile, attr := int(s.oam[4*f.n+2]), int(s.oam[4*f.n+3])
		if attr&0x80 != 0 {
			f.row = f.row/f.w*f.w + f.w - 1 - f.row%f.w
		}
		for dx := range f.w {
			if left := f.x + dx; dx%8 == 0 && (f.x == -256 || left > -8 && left < 256) {
				slivers++
			}
			if f.x+dx < 0 || f.x+dx > 255 || slivers > 34 {
				continue
			}
			column := dx
			if attr&0x40 != 0 {
				column = f.w - 1 - dx
			}
			address := int(s.obsel&7)*8192 + attr&1*(int(s.obsel>>3&3)+1)*4096 +
				((tile/16+f.row/8)%16*16+(tile+column/8)%16)*16
			if colour := modelTilePixel(s, address, 4, column%8, f.row%8); colour != 0 {
				index := 128 + attr>>1&7*16 + colour
				pixels[f.x+dx] = modelPixel{byte('0' + attr>>4&3), 4, uint8(index), modelCGRAM(s, index), index >= 192}
			}
		}
	}
	return pixels, len(list) > 32, slivers > 34
}

func modelWindow(s *State, layer, x int) bool {
	sel := s.wsel[layer/2] >> (layer % 2 * 4)
	one := (x >= int(s.wh[0]) && x <= int(s.wh[1])) != (sel&1 != 0)
	two := (x >= int(s.wh[2]) && x <= int(s.wh[3])) != (sel&4 != 0)
	if sel&2 == 0 || sel&8 == 0 {
		return sel&2 != 0 && one || sel&8 != 0 && two
	}
	return [4]bool{one || two, one && two, one != two, one == two}[s.wlog[layer/4]>>(layer%4*2)&3]
}

// modelFront is the frontmost pixel of a screen; half is 1 for the main screen.
func modelFront(s *State, sprite modelPixel, shown, masked uint8, x, y, half int) modelPixel {
	candidates := [5]modelPixel{4: sprite}
	for layer := range 5 {
		if shown>>layer&1 == 0 || masked>>layer&1 != 0 && modelWindow(s, layer, x) {
			candidates[layer] = modelPixel{}
		} else if layer < 4 {
			candidates[layer] = modelBackground(s, layer, x, y, half)
		}
	}
	for _, letter := range []byte(modelOrder(s)) {
		for i := range candidates {
			if candidates[i].letter == letter {
				return candidates[i]
			}
		}
	}
	return modelPixel{layer: 5, colour: modelCGRAM(s, 0), math: true}
}

// modelMath is the colour that results from the math chosen for the main screen's pixel x.
func modelMath(s *State, x int, main, sub modelPixel, first, other uint16) (out uint16) {
	inside := modelWindow(s, 5, x)
	applies := [4]bool{false, !inside, inside, true}
	black, half, second := applies[s.cgwsel>>6], s.cgadsub&0x40 != 0, s.coldata
	if black {
		first, half = 0, false
	}
	if applies[s.cgwsel>>4&3] || !main.math || s.cgadsub>>main.layer&1 == 0 {
		return first
	}
	if s.cgwsel&2 != 0 {
		if half = half && sub.letter != 0; sub.letter != 0 {
			second = other
		}
	}
	for shift := 0; shift < 15; shift += 5 {
		channel := int(first>>shift&31) + int(second>>shift&31)*(1-int(s.cgadsub>>7)*2)
		if half {
			channel /= 2
		}
		out |= uint16(min(max(channel, 0), 31)) << shift
	}
	return out
}

// modelLine is the 512 half-pixels of scanline y, and the main screen's CGRAM indexes.
func modelLine(s *State, y int) (out [512]uint16, indexes [256]uint8) {
	if s.inidisp&0x80 != 0 {
		return out, indexes
	}
	sprites, _, _ := modelSprites(s, y-1)
	var lastMain, lastSub modelPixel
	for x := range 256 {
		main := modelFront(s, sprites[x], s.tm, s.tmw, x, y, 1)
		sub := modelFront(s, sprites[x], s.ts, s.tsw, x, y, 0)
		right := modelMath(s, x, main, sub, main.colour, sub.colour)
		left := right
		if modelWide(s) || s.setini&8 != 0 {
			if left = 0; x > 0 {
				left = modelMath(s, x-1, lastMain, lastSub, sub.colour, lastMain.colour)
			}
		}
		for i, colour := range []uint16{left, right} {
			for shift := 0; shift < 15; shift += 5 {
				out[2*x+i] |= (colour>>shift&31*uint16(s.inidisp&15)*2 + 15) / 30 << shift
			}
		}
		indexes[x], lastMain, lastSub = main.index, main, sub
	}
	return out, indexes
}
