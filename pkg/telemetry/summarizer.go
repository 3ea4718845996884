package telemetry

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
)

// Summarizer is a Sink that folds records into a Summary, in memory that does
// not grow with the match. The zero value is ready.
type Summarizer struct {
	// OnlyPeer is the header's Peer: unless 0, it leaves the others out of the summary.
	OnlyPeer int
	// Rules is the version of the figures' rules to follow. Zero means CurrentRules.
	Rules int
	// Models are the peers'. Without them, late frames are not measured.
	Models [2]Model
	// Shape is the header's. Unless it is zero, SessionModels take the place of Models.
	Shape         Shape
	SessionModels []Model

	peers   []peerFold
	pair    [2]*peerFold // the same, if the shape is zero
	noModel Model
	last    clock.Time
	end     Record
}

// prepare makes room for the peers.
func (s *Summarizer) prepare() error {
	if !s.Shape.IsZero() {
		if err := s.Shape.validate(); err != nil {
			return err
		}
	}
	if s.peers = make([]peerFold, s.Shape.peers()); s.Shape.IsZero() {
		s.pair = [2]*peerFold{&s.peers[0], &s.peers[1]}
	}
	return nil
}

func (s *Summarizer) model(index int) *Model {
	switch {
	case s.Shape.IsZero():
		return &s.Models[index]
	case index < len(s.SessionModels):
		return &s.SessionModels[index]
	}
	return &s.noModel
}

// Emit implements Sink.
func (s *Summarizer) Emit(r *Record) error {
	if s.pair[0] == nil || !r.plain() {
		return s.checkAndAdd(r)
	}
	own := (r.Peer - 1) & 1 // the mask spares the checks of bounds
	s.last = max(s.last, r.Time)
	s.pair[own].add(r, &s.Models[own], s.pair[own^1])
	return nil
}

func (s *Summarizer) checkAndAdd(r *Record) error {
	if s.peers == nil {
		if err := s.prepare(); err != nil {
			return err
		}
	}
	if err := r.check(s.Shape); err != nil {
		return err
	}
	s.last = max(s.last, r.Time)
	switch {
	case r.Type == TypeEnd:
		s.end = *r
	case s.Shape.IsZero():
		s.peers[r.Peer-1].add(r, &s.Models[r.Peer-1], &s.peers[2-r.Peer])
	default:
		s.addSession(r)
	}
	return nil
}

// Summary gives the figures so far. Before an end record the outcome is Interrupted.
func (s *Summarizer) Summary() Summary {
	summary := Summary{
		Outcome: s.end.Outcome, Reason: s.end.Reason, Frames: s.end.Frame,
		DurationS: ratio(s.last, time.Second),
	}
	if rules := cmp.Or(s.Rules, CurrentRules); rules != FirstRules {
		summary.FigureRules = rules
	}
	if s.peers == nil && s.prepare() != nil {
		return summary
	}
	confirmed := math.MaxInt
	for i := range s.peers {
		if s.OnlyPeer == i+1 || s.OnlyPeer < 1 || s.OnlyPeer > len(s.peers) {
			peer := s.peers[i].summary(i+1, s.endOf(&s.peers[i]), s.end.Outcome == Timeout)
			s.addAhead(i, &peer)
			if summary.Rules() != FirstRules {
				s.coverWholeMatch(i, &peer)
			}
			if !s.Shape.IsZero() {
				peer.SessionFigures = s.sessionFigures(i)
			}
			if s.Shape.IsZero() || len(summary.Peers) == 0 { // a session's frames are the host's
				confirmed = min(confirmed, s.peers[i].confirmed)
			}
			summary.Peers = append(summary.Peers, peer)
		}
	}
	switch s.end.Outcome {
	case Completed:
		summary.FinalChecksum = Checksum(s.end.Checksum)
	case Desync:
		if !s.Shape.IsZero() {
			summary.FinalChecksum = Checksum(s.end.Checksum)
		}
	case "":
		summary.Outcome, summary.Reason, summary.Frames = Interrupted, ErrTruncated.Error(), confirmed
	}
	return summary
}

// peerFold holds integers only, so that the order of additions cannot matter.
type peerFold struct {
	started                     bool
	start, lastShown, lastStall clock.Time
	tick, longestGap            time.Duration

	shown, predicted, stalls, confirmed, compared int
	depthSum, delaySum                            int64
	delay, firstDelay                             int
	depths                                        []int

	unconfirmed      fifo[shownFrame]
	unconfirmedWords []uint16 // their rows, in format 2
	wrongInputs      int

	totals   Totals
	visual   visualFold
	trips    tripFold
	pace     paceFold
	response responseFold
	silence  silenceFold
	session  sessionFold
	ahead    aheadFold
}

type shownFrame struct {
	frame  int
	inputs uint32
}

// pack makes one number of two words, which can stay in a register.
func pack(inputs Inputs) uint32 { return uint32(inputs[0]) | uint32(inputs[1])<<16 }

// add takes a record. other is the other peer of format 1, or nil.
func (p *peerFold) add(r *Record, model *Model, other *peerFold) {
	switch r.Type {
	case TypeStart:
		p.start, p.lastShown, p.tick, p.delay = r.Time, r.Time, r.Tick, r.InputDelay
		p.started, p.firstDelay = true, r.InputDelay
		p.pace.start(r, model)
		p.response.start(r)
	case TypeFrame:
		p.response.frame(r, p.delay, p.pace.frame(r, model), model)
		p.addFrame(r)
	case TypeRollback:
		p.pace.rollback(r, model)
		for len(p.depths) <= r.Depth {
			p.depths = append(p.depths, 0)
		}
		p.depths[r.Depth]++
	case TypeStall:
		p.stalls++
		p.lastStall = r.Time
		p.pace.stall(r, model)
		p.response.stall(r, p.delay, model)
	case TypeConfirm:
		p.confirmed = r.Frame + 1
		if other != nil {
			p.inferEchoes(other)
		}
		right := false
		if p.unconfirmed.len() > 0 && p.unconfirmed.first().frame == r.Frame {
			right = true
			if p.unconfirmed.first().inputs != pack(r.Inputs) || len(r.Words) > 0 && !slices.Equal(p.unconfirmedWords[:len(r.Words)], r.Words) {
				p.wrongInputs, right = p.wrongInputs+1, false
			}
			if len(r.Words) > 0 {
				p.unconfirmedWords = slices.Delete(p.unconfirmedWords, 0, len(r.Words))
			}
			p.unconfirmed.pop()
		}
		if model.RunAhead > 0 {
			p.wrongInputs += p.ahead.confirm(r, right, model)
		}
	case TypeChecksum:
		p.pace.charge(model.ChecksumCost)
	case TypeCompare:
		p.compared++
	case TypeDelay:
		p.delay = r.InputDelay
	case TypeTotals:
		p.silence.add(r, &p.totals)
		p.response.totals(r, p.lastShown)
		p.totals = r.Totals
	case TypeVisual:
		p.visual.add(r)
	}
}

func (p *peerFold) addFrame(r *Record) {
	if p.shown > 0 {
		p.longestGap = max(p.longestGap, r.Time.Sub(p.lastShown))
	}
	ticks := ticksIn(r.Time.Sub(p.lastShown), p.tick)
	p.shown++
	p.lastShown = r.Time
	p.depthSum += int64(r.Depth)
	p.delaySum += int64(p.delay)
	if r.Depth > 0 {
		p.predicted++
	}
	if r.Frame >= p.confirmed && p.unconfirmed.len() < maxDepth {
		p.unconfirmed.push(shownFrame{r.Frame, pack(r.Inputs)})
		if len(r.Words) > 0 {
			p.unconfirmedWords = append(p.unconfirmedWords, r.Words...)
		}
	}
	p.trips.add(r.RTT, ticks)
}

// summary gives the figures by FirstRules.
func (p *peerFold) summary(peer int, end clock.Time, frozen bool) PeerSummary {
	playing, alive := p.lastShown.Sub(p.start)+p.tick, end.Sub(p.start)
	longestGap := p.longestGap
	if frozen {
		longestGap = max(longestGap, end.Sub(p.lastShown))
	}
	s := PeerSummary{
		Peer: peer, FramesShown: p.shown, FPS: ratio(float64(p.shown)*float64(time.Second), playing),

		Stalls: p.stalls, StallsPerMinute: ratio(float64(p.stalls)*float64(time.Minute), alive),
		LongestFreezeMS: ratio(max(0, longestGap-p.tick), time.Millisecond),

		RollbackDepths: append([]int{}, p.depths...), MaxRollbackDepth: max(0, len(p.depths)-1),

		PredictedFrames: p.predicted, MeanPredictionDepth: ratio(p.depthSum, p.shown),

		InputDelay: p.delay,
		InputLagMS: ratio(float64(p.delaySum)*float64(p.tick), float64(p.shown)*float64(time.Millisecond)),

		RTTMS:         ratio(p.trips.smoothed, time.Millisecond),
		LossPct:       percent(p.totals.PacketsLost, p.totals.PacketsLost+p.totals.PacketsReceived),
		BandwidthKbps: kbps(p.totals.BytesSent, alive),
		CPUPct:        percent(p.totals.Busy, alive),

		ChecksumsCompared: p.compared, Totals: p.totals, Visual: p.visual.summary(),
	}
	for depth, count := range p.depths {
		s.Rollbacks += count
		s.ResimulatedFrames += int64(depth) * int64(count)
	}
	s.MeanRollbackDepth = ratio(s.ResimulatedFrames, s.Rollbacks)
	s.ResimulationRatio = ratio(s.ResimulatedFrames, p.shown)
	s.AccuracyPct = percentRight(s.Rollbacks, p.predicted)
	s.RightInputPct = percentRight(p.wrongInputs, p.shown-p.unconfirmed.len())
	return s
}

type number interface{ ~int | ~int64 | ~float64 }

// ratio divides and rounds to four decimals, or gives 0 if there is nothing to
// divide by. It adds nothing, so no CPU can fuse it into another result.
func ratio[A, B number](a A, b B) float64 {
	const scale = 1e4
	if b <= 0 {
		return 0
	}
	return math.Round(float64(a)/float64(b)*scale) / scale
}

func kbps(bytes int64, over time.Duration) float64 {
	const bitsPerByte = 8
	return ratio(float64(bytes*bitsPerByte)*float64(time.Millisecond), over)
}

func percent[N number](part, whole N) float64 { return ratio(100*float64(part), whole) }

// percentRight is 100 where there was no chance to be wrong.
func percentRight(wrong, all int) float64 {
	if all == 0 {
		return 100
	}
	return percent(max(0, all-wrong), all)
}
