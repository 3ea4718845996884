package rollback

// queue follows one player's inputs, which are a column of the engine's rings. There is one true sequence of them, so a peer may
// take any part of it from whoever holds that part.
type queue struct {
	known int // the inputs below this frame have all arrived
	// local says that the inputs are made here: they are this peer's own or, on
	// the host, the released pad of an empty seat.
	local      bool
	predictors []Predictor // one for each word
}

// place is where a seat's input of a frame starts, in the rings of rows.
func (e *engine) place(seat, frame int) int { return frame&historyMask*e.stride + seat*e.width }

// learn takes a player's input of the frames from first up to end.
func (e *engine) learn(seat, first, end int, words []uint16) {
	q, bit := &e.queues[seat], uint8(1)<<(seat%MaxPlayers)
	end = min(end, e.plan.frames, e.confirmed+history-MaxSaveInterval)
	if f := q.known; len(words) == 1 && first <= f && end == f+1 && e.early[end&historyMask]&bit == 0 {
		// Nearly always, one word comes for the very frame that is awaited.
		at, word := e.place(seat, f), words[0]
		if e.words[at] = word; e.used[at] != word && f < min(e.frame, e.wrong) {
			e.wrong, e.wrongSeat = f, seat
		}
		q.known, e.reach = end, max(e.reach, end)
		if f == e.known {
			e.findAwaited()
		}
		q.predictors[0].Observe(word)
		return
	}
	for f := max(first, q.known); f < end; f++ {
		at := e.place(seat, f)
		for w, word := range words {
			e.words[at+w] = word
		}
		e.early[f&historyMask] |= bit
	}
	e.reach = max(e.reach, end)
	before := q.known
	for f := before; e.early[f&historyMask]&bit != 0; f++ {
		e.early[f&historyMask] &^= bit
		at := e.place(seat, f)
		for w, predictor := range q.predictors {
			word := e.words[at+w]
			if e.used[at+w] != word && f < min(e.frame, e.wrong) {
				e.wrong, e.wrongSeat = f, seat
			}
			predictor.Observe(word)
		}
		q.known = f + 1
	}
	if before == e.known && q.known > before {
		e.findAwaited()
	}
}

// release gives a player no buttons from its last known input up to frame end.
func (e *engine) release(seat, end int) {
	var released [MaxInputWords]uint16
	e.learn(seat, 0, end, released[:e.width])
}

// forgetEarly drops a player's inputs beyond a gap, which its leaving may make void.
func (e *engine) forgetEarly(seat int) {
	for i := range e.early {
		e.early[i] &^= 1 << seat
	}
}

func (e *engine) setLocal(seat int, local bool) {
	e.queues[seat].local = local
	e.findAwaited()
}

// findAwaited finds the remote player whose inputs lag the most.
func (e *engine) findAwaited() {
	known, awaited := e.plan.frames, e.awaited
	for seat := range e.queues {
		if q := &e.queues[seat]; q.known < known && !q.local {
			known, awaited = q.known, seat
		}
	}
	e.known, e.awaited = known, awaited
}

// holds reports whether the rings still have the inputs from frame on.
func (e *engine) holds(frame int) bool { return frame >= e.reach-history }
