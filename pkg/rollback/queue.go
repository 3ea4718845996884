package rollback

// queue is one player's inputs. There is one true sequence of them, so a peer may
// take any part of it from whoever holds that part.
type queue struct {
	words []uint16 // a ring of history inputs
	used  []uint16 // the same, as each frame was last run
	early [history]bool
	known int // the inputs below this frame have all arrived
	// local says that the inputs are made here: they are this peer's own or, on
	// the host, the released pad of an empty seat.
	local      bool
	predictors []Predictor // one for each word
}

// input is a frame's place in the ring of a queue whose inputs have width words.
func input(ring []uint16, frame, width int) []uint16 {
	i := frame & historyMask * width
	return ring[i : i+width]
}

// learn takes a player's input of the frames from first up to end.
func (e *engine) learn(seat, first, end int, words []uint16) {
	q := &e.queues[seat]
	end = min(end, e.plan.frames, e.confirmed+history-MaxSaveInterval)
	for f := max(first, q.known); f < end; f++ {
		to := input(q.words, f, len(words))
		for w, word := range words {
			to[w] = word
		}
		q.early[f&historyMask] = true
	}
	e.reach = max(e.reach, end)
	if !q.early[q.known&historyMask] {
		return
	}
	for ; q.early[q.known&historyMask]; q.known++ {
		q.early[q.known&historyMask] = false
		used := input(q.used, q.known, e.width)
		for w, word := range input(q.words, q.known, e.width) {
			q.predictors[w].Observe(word)
			if q.known < min(e.frame, e.wrong) && used[w] != word {
				e.wrong, e.wrongSeat = q.known, seat
			}
		}
	}
	e.findAwaited()
}

// release gives a player no buttons from its last known input up to frame end.
func (e *engine) release(seat, end int) {
	var released [MaxInputWords]uint16
	e.learn(seat, 0, end, released[:e.width])
}

// forgetEarly drops a player's inputs beyond a gap, which its leaving may make void.
func (e *engine) forgetEarly(seat int) { clear(e.queues[seat].early[:]) }

func (e *engine) setLocal(seat int, local bool) {
	e.queues[seat].local = local
	e.findAwaited()
}

// findAwaited finds the remote player whose inputs lag the most.
func (e *engine) findAwaited() {
	e.known = e.plan.frames
	for seat := range e.queues {
		if q := &e.queues[seat]; !q.local && q.known < e.known {
			e.known, e.awaited = q.known, seat
		}
	}
}

// holds reports whether the rings still have the inputs from frame on.
func (e *engine) holds(frame int) bool { return frame >= e.reach-history }
