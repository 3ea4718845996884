package sweepdir

import (
	"fmt"
	"strconv"
	"strings"
)

// MaxShards is the most slices that a sweep can be cut into.
const MaxShards = 10_000

// Shard is slice Number, from 1, of so many. Runs are dealt out in turn, so
// that slices take about as long as each other.
type Shard struct {
	Number int `json:"number"`
	Of     int `json:"of"`
}

// Whole is all of a sweep.
var Whole = Shard{1, 1}

// ParseShard reads "I/N".
func ParseShard(text string) (Shard, error) {
	numberText, ofText, _ := strings.Cut(text, "/")
	// What is not a number reads as 0, and so is out of range.
	number, _ := strconv.Atoi(strings.TrimSpace(numberText))
	of, _ := strconv.Atoi(strings.TrimSpace(ofText))
	if s := (Shard{number, of}); s.valid() {
		return s, nil
	}
	return Shard{}, fmt.Errorf("write a slice as I/N, with I from 1 to N and N up to %d, as in 2/8", MaxShards)
}

func (s Shard) valid() bool { return 1 <= s.Number && s.Number <= s.Of && s.Of <= MaxShards }

func (s Shard) String() string { return fmt.Sprintf("%d/%d", s.Number, s.Of) }

// Size is how many of a sweep's runs fall to the slice.
func (s Shard) Size(runs int) int { return (runs + s.Of - s.Number) / s.Of }

// Index is the place in the whole sweep of the slice's nth run, both from 0.
func (s Shard) Index(n int) int { return n*s.Of + s.Number - 1 }
