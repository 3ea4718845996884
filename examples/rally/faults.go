package main

import "time"

// A fault is a desync that is planted, to see how the lab names it.
type fault string

const (
	noFault  fault = ""
	unsaved  fault = "unsaved"
	mapOrder fault = "map-order"
	clockUse fault = "clock"
)

var faults = []fault{unsaved, mapOrder, clockUse}

// slopes are the ways in which the ball is served, by the points played so far.
var slopes = map[int32]int32{0: 1, 1: -2, 2: 3, 3: -1, 4: 2, 5: -3, 6: 0}

func (f fault) serve(points int32) (slope int32) {
	switch f {
	case mapOrder:
		for _, slope := range slopes {
			return slope // "any will do"
		}
	case clockUse:
		points = int32(time.Now().Second())
	}
	return slopes[points%int32(len(slopes))]
}

func (f fault) load(running, saved court) court {
	if f == unsaved {
		saved.Scores = running.Scores
	}
	return saved
}
