package telemetry

import "cmp"

// The versions of the rules by which records become figures.
const (
	// FirstRules have no WholeMatch, and leave an outage at the end of a match out
	// of the frame rate and the loss.
	FirstRules = 1
	// CurrentRules are the newest.
	CurrentRules = 2
)

// Summary is a match in figures.
type Summary struct {
	Outcome Outcome `json:"outcome"`
	Reason  string  `json:"reason,omitempty"`
	// Frames is the number of frames confirmed.
	Frames int `json:"frames"`
	// FinalChecksum is that of the state after them, if the match completed or
	// was played out after a resync.
	FinalChecksum Checksum `json:"final_checksum,omitzero"`
	DurationS     float64  `json:"duration_s"`
	// Peers has all peers in order, or only the one that wrote a one-sided log.
	Peers []PeerSummary `json:"peers"`
	// FigureRules is 0 in a summary that follows FirstRules.
	FigureRules int `json:"figure_rules,omitempty"`
}

// Rules is the version that the figures follow. A Summarizer with the same Rules
// gets them from the log again.
func (s Summary) Rules() int { return cmp.Or(s.FigureRules, FirstRules) }

// PeerSummary is what one peer did and showed. docs/reference/figures.md defines each figure.
type PeerSummary struct {
	Peer        int     `json:"peer"`
	FramesShown int     `json:"frames_shown"`
	FPS         float64 `json:"fps"`

	Stalls          int     `json:"stalls"`
	StallsPerMinute float64 `json:"stalls_per_minute"`
	LongestFreezeMS float64 `json:"longest_freeze_ms"`

	Rollbacks         int     `json:"rollbacks"`
	MeanRollbackDepth float64 `json:"mean_rollback_depth"`
	MaxRollbackDepth  int     `json:"max_rollback_depth"`
	// RollbackDepths[d] counts the rollbacks of depth d.
	RollbackDepths    []int   `json:"rollback_depths"`
	ResimulatedFrames int64   `json:"resimulated_frames"`
	ResimulationRatio float64 `json:"resimulation_ratio"`

	PredictedFrames     int     `json:"predicted_frames"`
	MeanPredictionDepth float64 `json:"mean_prediction_depth"`
	// AccuracyPct is Backstep's measure: 1 - rollbacks / predicted frames.
	AccuracyPct float64 `json:"accuracy_pct"`
	// RightInputPct is the share of frames first shown with the true inputs.
	RightInputPct float64 `json:"right_input_pct"`

	InputDelay int     `json:"input_delay"`
	InputLagMS float64 `json:"input_lag_ms"`

	RTTMS             float64 `json:"rtt_ms"`
	LossPct           float64 `json:"loss_pct"`
	BandwidthKbps     float64 `json:"bandwidth_kbps"`
	CPUPct            float64 `json:"cpu_pct"`
	ChecksumsCompared int     `json:"checksums_compared"`
	Totals

	// WholeMatch is nil under FirstRules.
	*WholeMatch
	// Visual is nil unless pictures were compared.
	*Visual
	// SessionFigures is nil in format 1.
	*SessionFigures
	// AheadFigures is nil unless some peer ran ahead.
	*AheadFigures
}

// WholeMatch holds the figures that a mean or a last value would hide.
type WholeMatch struct {
	RTTP50MS            float64 `json:"rtt_p50_ms"`
	RTTP95MS            float64 `json:"rtt_p95_ms"`
	RTTP99MS            float64 `json:"rtt_p99_ms"`
	RollbackDepthP99    int     `json:"rollback_depth_p99"`
	LateFramesPerMinute float64 `json:"late_frames_per_minute"`
	ResponseP95MS       float64 `json:"response_p95_ms"`
	// Unmeasured names the peer's figures whose values only stand in for a
	// measurement that the match did not allow.
	Unmeasured []string `json:"unmeasured,omitempty"`
}

// Visual says how often a player saw something false, how much, and for how
// long. A glitch is an unbroken run of frames with wrong pixels.
type Visual struct {
	WrongFrames        int     `json:"wrong_frames"`
	WrongFramesPct     float64 `json:"wrong_frames_pct"`
	MeanWrongPixelsPct float64 `json:"mean_wrong_pixels_pct"`
	MaxWrongPixelsPct  float64 `json:"max_wrong_pixels_pct"`
	Glitches           int     `json:"glitches"`
	MeanGlitchMS       float64 `json:"mean_glitch_ms"`
	LongestGlitchMS    float64 `json:"longest_glitch_ms"`
}
