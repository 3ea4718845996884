package match

import (
	"math"
	"slices"

	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// tapeLength exceeds the distance between the frames that the players ask for.
const tapeLength = 4 * (rollback.MaxPredictionLimit + rollback.MaxInputDelay)

// script lets the players' inputs be read out of order, while each source is still
// asked for every frame once and in order. It also knows when pads were released.
type script struct {
	sources []func(frame int, input []uint16)
	width   int
	length  int        // of a tape, in frames
	tapes   [][]uint16 // a ring for each player
	read    []int

	absences []absence
	// revised has the first frame that each piece of news changed.
	revised []int
}

// absence is the frames from first up to end.
type absence struct{ player, first, end int }

func newScript(c *SessionConfig, o *SessionOptions) *script {
	s := &script{sources: o.Inputs, width: c.InputWords}
	watched := slices.ContainsFunc(o.Visuals, func(v *SessionVisual) bool { return v != nil })
	if !watched && c.DropAfter == 0 {
		return s
	}
	s.length, s.tapes, s.read = tapeLength, make([][]uint16, c.Players), make([]int, c.Players)
	if watched && (c.DropAfter > 0 || c.Spectators > 0) {
		s.length = c.Frames + MaxRunAhead // a newcomer's true timeline runs from the start
	}
	return s
}

func (s *script) inputOf(player int) func(frame int, input []uint16) {
	if s.tapes == nil {
		return s.sources[player-1]
	}
	return func(frame int, input []uint16) { copy(input, s.pressed(player, frame)) }
}

func (s *script) pressed(player, frame int) []uint16 {
	tape, read := &s.tapes[player-1], &s.read[player-1]
	at := func(frame int) []uint16 { return (*tape)[frame%s.length*s.width:][:s.width] }
	for ; *read <= frame; *read++ {
		if *read < s.length {
			*tape = append(*tape, make([]uint16, s.width)...)
		}
		clear(at(*read))
		s.sources[player-1](*read, at(*read))
	}
	return at(frame)
}

// appendRow appends a frame's true inputs, as far as they are known now.
func (s *script) appendRow(row []uint16, frame int) []uint16 {
	start := len(row)
	for i := range s.sources {
		row = append(row, s.pressed(i+1, frame)...)
	}
	for _, a := range s.absences {
		if frame >= a.first && frame < a.end {
			clear(row[start+(a.player-1)*s.width:][:s.width])
		}
	}
	return row
}

// follow takes the host's records.
func (s *script) follow(r *telemetry.Record) error {
	switch {
	case r.Link > len(s.sources):
	case r.Type == telemetry.TypeLeave:
		s.absences, s.revised = append(s.absences, absence{r.Link, r.Frame, math.MaxInt}), append(s.revised, r.Frame)
	case r.Type == telemetry.TypeReturn:
		open := slices.IndexFunc(s.absences, func(a absence) bool { return a.player == r.Link && a.end == math.MaxInt })
		s.absences[open].end, s.revised = r.Frame, append(s.revised, r.Frame)
	}
	return nil
}
