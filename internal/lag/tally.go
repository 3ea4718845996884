package lag

import "slices"

// Tally[n] counts the moments at which a press took n frames to show. It is 0
// frames if the frame that reads the press shows it.
type Tally []int

// Total counts the moments at which a press showed at all.
func (t Tally) Total() int { return t.Below(len(t)) }

// Below counts the moments with less lag than so many frames.
func (t Tally) Below(frames int) (moments int) {
	for _, count := range t[:min(frames, len(t))] {
		moments += count
	}
	return moments
}

// quantile is the most lag that no more than a part of the moments fall below, or 0 without any.
func (t Tally) quantile(part int) (frames int) {
	for frames+1 < len(t) && t.Below(frames+1) <= part {
		frames++
	}
	return frames
}

// Safe is the lag that seven moments in eight have at least, and so what is
// worth running ahead. The eighth allows for a menu or a stray frame.
func (t Tally) Safe() int { return t.quantile(t.Total() / 8) }

// Lag sums up some presses. Its figures are nil if none of them showed.
type Lag struct {
	// Frames is the median of the moments.
	Frames  *int  `json:"frames"`
	Least   *int  `json:"least"`
	Most    *int  `json:"most"`
	Moments Tally `json:"moments_by_frames"`
}

// add takes one moment's frames, which are within or more if nothing showed.
func (l *Lag) add(frames, within int) {
	if l.Moments == nil {
		l.Moments = Tally{}
	}
	if frames >= within {
		return
	}
	t := slices.Concat(l.Moments, make(Tally, max(frames+1-len(l.Moments), 0)))
	t[frames]++
	*l = Lag{new(t.quantile((t.Total() - 1) / 2)), new(t.quantile(0)), new(len(t) - 1), t}
}
