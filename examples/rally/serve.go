package main

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"slices"

	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/serve"
)

// serveLab is all that --game-cmd needs. The methods below are optional.
func serveLab(planted fault) error {
	if planted != noFault && !slices.Contains(faults, planted) {
		return fmt.Errorf("unknown fault %q: use one of %v", planted, faults)
	}
	game := newRally(serve.Slots)
	game.fault = planted
	return serve.Game(serve.About{Name: "Rally", Version: string(cmp.Or(planted, "1"))}, game)
}

// Fields names a desync by the court's fields.
func (r *rally) Fields() any { return &r.court }

// Draw gives --visual and video.
func (r *rally) Draw() image.Image {
	picture := image.NewRGBA(image.Rect(0, 0, width, height))
	box := func(x, y, reachX, reachY int32) {
		draw.Draw(picture, image.Rect(int(x-reachX), int(y-reachY), int(x+reachX), int(y+reachY)), image.White, image.Point{}, draw.Src)
	}
	box(r.court.X, r.court.Y, 3, 3)
	for side := range int32(2) {
		box(side*width, r.court.Bats[side], 4, reach)
		box(width/4+side*width/2, 4, r.court.Scores[side], 2)
	}
	return picture
}

// Export and Import give state files, joining late and resync.
func (r *rally) Export(slot int) ([]byte, error) {
	if slot == rollback.Live {
		return binary.Append(nil, binary.LittleEndian, r.court)
	}
	return binary.Append(nil, binary.LittleEndian, r.slots[slot])
}

// Import checks only the size, since no court makes the game panic.
func (r *rally) Import(state []byte) error {
	if len(state) != binary.Size(r.court) {
		return errors.New("the state has the wrong size")
	}
	_, err := binary.Decode(state, binary.LittleEndian, &r.court)
	return err
}
