package rollback

// checksumLife is how long a state outlives its checksum, so that it is still
// there when the other side's answer shows a desync.
const checksumLife = 32

// slotPlan says which frames are saved and where. There are two rings: states
// that get a checksum have their own, in which they last longer.
type slotPlan struct {
	frames        int
	saveEvery     int // 0 when nothing is ever rolled back
	checksumEvery int
	checksums     int // in the match; they are numbered from 0
	ordinary      int // the sizes of the rings
	kept          int
}

func planSlots(s Settings) slotPlan {
	p := slotPlan{frames: s.Frames, checksumEvery: s.ChecksumInterval}
	if p.checksumEvery == 0 || p.checksumEvery > s.Frames {
		p.checksumEvery = s.Frames
	}
	p.checksums = (s.Frames-1)/p.checksumEvery + 1
	if s.PredictionLimit > 0 {
		p.saveEvery = max(s.SaveInterval, 1)
		p.ordinary = s.PredictionLimit/p.saveEvery + 2
	}
	p.kept = (s.PredictionLimit+checksumLife)/p.checksumEvery + 3
	return p
}

// Slots is the number of saved states that a game needs under valid settings.
// Some may never be used, so allocate each on its first save.
func (s Settings) Slots() int {
	p := planSlots(s)
	return p.ordinary + p.kept
}

func (p *slotPlan) checksumFrame(index int) int { return min((index+1)*p.checksumEvery, p.frames) }

// checksumAfter is the first checksum of a peer that starts at frame.
func (p *slotPlan) checksumAfter(frame int) int { return min(frame/p.checksumEvery, p.checksums-1) }

func (p *slotPlan) checksumSlot(index int) int { return p.ordinary + index%p.kept }

// slot is where the state before frame is saved, if it is. The state after the
// last frame is not its concern.
func (p *slotPlan) slot(frame int) (slot int, saved bool) {
	// 32-bit division is several times faster, and this runs for every frame.
	f := uint32(frame)
	switch every := uint32(p.checksumEvery); {
	case f%every == 0 && f > 0:
		return p.checksumSlot(int(f/every) - 1), true
	case p.saveEvery == 1:
		return int(f % uint32(p.ordinary)), true
	case p.saveEvery > 1 && frame%p.saveEvery == 0:
		return frame / p.saveEvery % p.ordinary, true
	}
	return 0, false
}

// lastSaved is the latest saved frame that is not after frame.
func (p *slotPlan) lastSaved(frame int) int {
	return frame - min(frame%p.saveEvery, frame%p.checksumEvery)
}

// SavedFrames returns a function that reports whether a peer saves the state
// before a frame whenever it runs that frame. The settings must be valid.
func (s Settings) SavedFrames() func(frame int) bool {
	plan := planSlots(s)
	return func(frame int) bool {
		_, saved := plan.slot(frame)
		return saved
	}
}
