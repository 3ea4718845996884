package pad

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestAFrameIsItsRow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		players, words := rapid.IntRange(MinPlayers, MaxPlayers).Draw(t, "players"), rapid.IntRange(1, Words(MaxBytes)).Draw(t, "words")
		row := rapid.SliceOfN(rapid.SampledFrom([]uint16{0, 0, 0, 1, 0xff00}), players*words, players*words).Draw(t, "row")
		seat := rapid.IntRange(0, players-1).Draw(t, "seat")
		frame := FrameOf(row, players)
		if back := frame.Append(nil, players, words); !slices.Equal(back, row) || frame.Wide() != nil && !slices.Equal(frame.Wide(), row) {
			t.Fatalf("came back as %x and %x", back, frame.Wide())
		}
		idle := slices.Max(row[seat*words:][:words]) == 0
		clear(row[seat*words:][:words])
		without := frame.Without(seat)
		if without != FrameOf(row, players) || frame.SameFor(seat, without) != idle || !frame.SameFor((seat+1)%players, without) {
			t.Fatalf("without seat %d: %v", seat, without)
		}
		if FrameOf(make([]uint16, len(row)), players) != (Frame{}) {
			t.Fatal("an untouched frame is not the zero one")
		}
	})
}
