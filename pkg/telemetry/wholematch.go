package telemetry

import (
	"slices"
	"time"

	"github.com/snesbench/snesbench/internal/histogram"
)

// coverWholeMatch turns one peer's figures by FirstRules into those by CurrentRules.
func (s *Summarizer) coverWholeMatch(index int, figures *PeerSummary) {
	p, timedOut := &s.peers[index], s.end.Outcome == Timeout
	end := s.endOf(p)
	responses := &p.response.times
	frozenUntil := p.lastStall
	if timedOut || s.leftBehind(p) {
		frozenUntil = end
	}
	if freeze := frozenUntil.Sub(p.lastShown); p.started && freeze > p.tick {
		figures.FPS = ratio(float64(p.shown)*float64(time.Second), frozenUntil.Sub(p.start))
		figures.LongestFreezeMS = max(figures.LongestFreezeMS, ratio(freeze-p.tick, time.Millisecond))
		responses = p.response.cutOff(frozenUntil)
	} else if p.response.filed == unseated {
		responses = p.response.cutOff(end)
	}
	if s.Shape.IsZero() {
		figures.PacketsLost += p.lostAtEnd(&s.peers[1-index], timedOut)
	}
	var fromSpectators Totals // what they send is no part of play
	for peer := 1; peer < len(p.session.links); peer++ {
		link, unseen := &p.session.links[peer], s.lostUnseen(p, peer)
		figures.PacketsLost += unseen
		if peer > s.Shape.Players {
			fromSpectators = fromSpectators.plus(link.totals).plus(Totals{PacketsLost: unseen})
		}
	}
	figures.LossPct = percent(figures.PacketsLost-fromSpectators.PacketsLost, figures.accounted()-fromSpectators.accounted())

	trips := &p.trips.samples
	whole := &WholeMatch{
		RTTP50MS: percentileMS(trips, 50), RTTP95MS: percentileMS(trips, 95), RTTP99MS: percentileMS(trips, 99),
		RollbackDepthP99: depthPercentile(p.depths, figures.Rollbacks, 99),
		ResponseP95MS:    percentileMS(responses, 95),
		Unmeasured:       figures.evidentlyUnmeasured(),
	}
	if s.model(index).canBeLate() && p.shown > 0 {
		whole.LateFramesPerMinute = ratio(float64(p.pace.late)*float64(time.Minute), end.Sub(p.start))
	} else {
		whole.Unmeasured = append(whole.Unmeasured, "late_frames_per_minute")
	}
	if !p.trips.measured {
		whole.Unmeasured = append(whole.Unmeasured, "rtt_ms", "rtt_p50_ms", "rtt_p95_ms", "rtt_p99_ms")
	}
	if responses.Count() == 0 {
		whole.Unmeasured = append(whole.Unmeasured, "response_p95_ms")
	}
	if !s.Shape.IsZero() && index >= s.Shape.Players { // a spectator has no pad and guesses nothing
		whole.Unmeasured = append(whole.Unmeasured, "response_p95_ms", "input_lag_ms", "input_delay")
	}
	if !s.Shape.IsZero() && slices.Contains(whole.Unmeasured, "loss_pct") {
		whole.Unmeasured = append(whole.Unmeasured, "worst_link_loss_pct")
	}
	slices.Sort(whole.Unmeasured)
	whole.Unmeasured = slices.Compact(whole.Unmeasured)
	figures.WholeMatch = whole
}

func depthPercentile(depths []int, rollbacks int, percentile int64) int {
	rank := histogram.NearestRank(int64(rollbacks), percentile)
	for depth, count := range depths {
		if rank -= int64(count); rank <= 0 {
			return depth
		}
	}
	return 0
}

// Measured is false for a figure, named as in JSON, whose value only stands in for
// a measurement. It says nothing of those that the summary does not have.
func (p *PeerSummary) Measured(figure string) bool {
	if p.WholeMatch != nil {
		return !slices.Contains(p.Unmeasured, figure)
	}
	return !slices.Contains(p.evidentlyUnmeasured(), figure)
}

// evidentlyUnmeasured names what the other figures show to be unmeasured, which
// is all that can be known of a summary by FirstRules.
func (p *PeerSummary) evidentlyUnmeasured() (names []string) {
	if p.Busy == 0 {
		names = append(names, "cpu_pct", "busy_ns")
	}
	if p.PacketsReceived == 0 && p.RTTMS == 0 {
		names = append(names, "rtt_ms")
	}
	if p.accounted() == 0 && p.LossPct == 0 {
		names = append(names, "loss_pct")
	}
	// A peer with a frame rate has shown frames, whatever else a summary leaves out.
	if p.FramesShown == 0 && p.FPS == 0 {
		names = append(names, "input_lag_ms", "right_input_pct", "accuracy_pct", "mean_prediction_depth", "resimulation_ratio")
	}
	return names
}
