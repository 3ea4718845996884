package verify

const channels = 2

// soundLevel describes a stretch of sound in a way that a small shift in time or
// a filter's memory hardly changes.
type soundLevel struct {
	samples int64
	// sums has two for each channel: the distances from the mean, which follow the
	// loudness, and the steps between samples, which follow the pitch too.
	sums [2 * channels]int64
	// first and last give the step from one frame to the next.
	first, last [channels]int16
}

func distance(a, b int64) int64 { return max(a-b, b-a) }

func levelOf(sound []int16) soundLevel {
	level := soundLevel{samples: int64(len(sound) / channels)}
	if level.samples > 0 {
		level.first, level.last = [channels]int16(sound), [channels]int16(sound[len(sound)-channels:])
	}
	var totals [channels]int64
	for i, sample := range sound {
		totals[i%channels] += int64(sample)
	}
	for i, sample := range sound {
		channel := i % channels
		level.sums[channel] += distance(int64(sample), totals[channel]/max(level.samples, 1))
		if i >= channels {
			level.sums[channels+channel] += distance(int64(sample), int64(sound[i-channels]))
		}
	}
	return level
}

const (
	// stretchFrames are judged together.
	stretchFrames = 8
	// Two stretches are unlike if a sum differs by more than one part in
	// levelTolerance, and by more than inaudible for each sample.
	levelTolerance = 8
	inaudible      = 8
	// A listener notices if one audible stretch in noticedShare is unlike.
	noticedShare = 50
)

// listener tells lost, stuck or wrong sound from the same sound in other samples.
type listener struct {
	stretch         [2]soundLevel
	last            [2][channels]int16
	frames          int
	audible, unlike int
}

// hear takes one frame of two runs.
func (l *listener) hear(a, b soundLevel) {
	for side, level := range [2]soundLevel{a, b} {
		if level.samples == 0 {
			continue
		}
		for channel, sample := range level.first {
			level.sums[channels+channel] += distance(int64(sample), int64(l.last[side][channel]))
		}
		l.last[side] = level.last
		l.stretch[side].samples += level.samples
		for i, sum := range level.sums {
			l.stretch[side].sums[i] += sum
		}
	}
	if l.frames++; l.frames%stretchFrames == 0 {
		l.judgeStretch()
	}
}

func (l *listener) judgeStretch() {
	floor := inaudible * max(l.stretch[0].samples, l.stretch[1].samples)
	audible, unlike := false, false
	for i, a := range l.stretch[0].sums {
		b := l.stretch[1].sums[i]
		audible = audible || max(a, b) > floor
		unlike = unlike || distance(a, b) > max(floor, max(a, b)/levelTolerance)
	}
	if audible {
		l.audible++
	}
	if unlike {
		l.unlike++
	}
	l.stretch = [2]soundLevel{}
}

func (l *listener) noticed() bool {
	l.judgeStretch()
	return l.unlike > 0 && l.unlike*noticedShare >= l.audible
}
