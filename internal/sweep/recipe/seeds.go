package recipe

import (
	"errors"
	"fmt"
	"strconv"
)

const defaultSeeds = 10

// Seeds are those on which every cell of a grid is played. A count or one range
// takes no memory, however long.
type Seeds struct {
	Count       int
	First, Step uint64
	List        []uint64
}

// At is the nth seed, from 0.
func (s Seeds) At(n int) uint64 {
	if s.List != nil {
		return s.List[n]
	}
	return s.First + uint64(n)*s.Step
}

// take reads seeds = 20, which means 1 to 20, or the seeds themselves under either key.
func (s *Seeds) take(t table) error {
	value, single := take(t, "seeds"), take(t, "seed")
	word, _ := text(value) // a list or a table is no count
	count, err := strconv.ParseInt(word, 10, 64)
	isCount := err == nil
	switch {
	case single != nil:
		value = single
	case value == nil:
		count, isCount = defaultSeeds, true
	}
	if !isCount {
		if err := s.parse(value); err != nil {
			return fmt.Errorf("seeds: %w", err)
		}
		return nil
	}
	if count < 1 || count > MaxRuns {
		return fmt.Errorf("seeds: the count must be from 1 to %d; for one seed, write seed = %d", MaxRuns, count)
	}
	*s = Seeds{Count: int(count), First: 1, Step: 1}
	return nil
}

var errSeeds = errors.New(`give a count as in 20, a range as in "101..120", or a list of whole numbers`)

func (s *Seeds) parse(value any) error {
	word, _ := rangeText(value) // parseChoices reports what is no single value
	span, isRange, err := parseRange(word)
	if isRange && err == nil {
		first, firstErr := strconv.ParseUint(span.at(0), 10, 64)
		_, lastErr := strconv.ParseUint(span.at(span.count-1), 10, 64)
		if firstErr != nil || lastErr != nil || !span.step.IsInt() {
			return errSeeds
		}
		*s = Seeds{Count: span.count, First: first, Step: span.step.Num().Uint64()}
		return nil
	}
	choices, _, err := new(Recipe).parseChoices("seed", value)
	if err != nil {
		return err
	}
	for _, choice := range choices {
		seed, err := strconv.ParseUint(choice["seed"], 10, 64)
		if err != nil {
			return errSeeds
		}
		s.List = append(s.List, seed)
	}
	s.Count = len(s.List)
	return nil
}
