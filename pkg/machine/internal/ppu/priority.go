package ppu

import "github.com/snesbench/snesbench/pkg/machine/internal/ppu/kernel"

// Where a pixel comes from, for colour math. BG2 to BG4 follow BG1.
const (
	sourceBackdrop = 0
	sourceBG1      = 1
	sourceOBJ      = 5 // palettes 0-3, which never take part
	sourceMathOBJ  = 6
)

// Depths put every mode's layers on one scale, on which the larger is in front.
// The sprites' are the same in every mode, and the backgrounds fit between them.
var spriteDepths = [4]uint8{3, 6, 9, 12}

const bg3OnTopDepth = 13

// backgroundFormat is a background's bitplanes, or 0 if the mode lacks it, and
// its depths for tiles of priority 0 and 1.
type backgroundFormat struct {
	planes uint8
	depths [2]uint8
}

var backgroundFormats = [8][4]backgroundFormat{
	0: {{2, [2]uint8{8, 11}}, {2, [2]uint8{7, 10}}, {2, [2]uint8{2, 5}}, {2, [2]uint8{1, 4}}},
	1: {{4, [2]uint8{8, 11}}, {4, [2]uint8{7, 10}}, {2, [2]uint8{2, 5}}},
	2: {{4, [2]uint8{5, 11}}, {4, [2]uint8{2, 8}}},
	3: {{8, [2]uint8{5, 11}}, {4, [2]uint8{2, 8}}},
	4: {{8, [2]uint8{5, 11}}, {2, [2]uint8{2, 8}}},
	5: {{4, [2]uint8{5, 11}}, {2, [2]uint8{2, 8}}},
	6: {{4, [2]uint8{5, 11}}},
}

const (
	mode7Depth      = 5
	extBGBackDepth  = 2
	extBGFrontDepth = 8
)

func pixelTag(depth uint8, source uint16) uint16 {
	return uint16(depth)<<kernel.DepthShift | source<<kernel.SourceShift
}
