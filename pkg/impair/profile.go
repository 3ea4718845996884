// Package impair is a simulated network link: delay, jitter, loss, reordering,
// duplication, corruption, a rate limit, waves and spikes, timed phases, and
// recordings of delay and of capacity.
//
// A Profile describes both directions and a Link carries packets along one, in
// virtual time. All arithmetic is integer, and each fault draws from its own
// stream of the seed, so a link repeats exactly on every host.
package impair

// Profile holds everything needed to repeat a link. Its zero value is a perfect one.
type Profile struct {
	Name        string `json:"name,omitempty" toml:"name,omitempty"`
	Description string `json:"description,omitempty" toml:"description,omitempty"`
	// Source says where the numbers come from.
	Source string `json:"source,omitempty" toml:"source,omitempty"`
	// BackstepLead is how many ticks the host starts early under Backstep's protocol.
	BackstepLead int `json:"backstep_lead,omitempty" toml:"backstep_lead,omitempty"`

	// From1 carries what peer 1 sends, and From2 what peer 2 sends.
	From1 Path `json:"from1,omitzero" toml:"from1,omitempty"`
	From2 Path `json:"from2,omitzero" toml:"from2,omitempty"`
	// Trace, if any, adds its delay and loss to those of both paths.
	Trace *Trace `json:"trace,omitempty" toml:"trace,omitempty"`
	// Capacity, if any, makes packets queue for recorded opportunities of delivery.
	Capacity *Capacity `json:"capacity,omitempty" toml:"capacity,omitempty"`
	// TraceOffset is how far into its recordings the link starts. Phases keep the match's own time.
	TraceOffset Offset `json:"trace_offset,omitempty" toml:"trace_offset,omitempty"`

	// LinuxRules draws faults as the kernel's netem does. There a correlation does not
	// narrow jitter, a duplicate makes up for a loss and meets the faults in its own
	// right, and a path holds 1,000 packets unless Queue says otherwise.
	LinuxRules bool `json:"linux_rules,omitempty" toml:"linux_rules,omitempty"`

	Peer1 Peer `json:"peer1,omitzero" toml:"peer1,omitempty"`
	Peer2 Peer `json:"peer2,omitzero" toml:"peer2,omitempty"`
}

// Symmetric returns the profile that has the same conditions each way.
func Symmetric(c Conditions) Profile {
	return Profile{From1: Path{Conditions: c}, From2: Path{Conditions: c}}
}

// Path is one direction: its usual conditions, and the phases that change them.
type Path struct {
	Conditions
	// Phases that overlap combine. Where two set the same thing, the later one wins.
	Phases []Phase `json:"phase,omitempty" toml:"phase,omitempty"`
}

// Conditions are the faults that a packet meets as it is sent.
type Conditions struct {
	// A packet takes Delay plus a draw of jitter, and never less than nothing.
	Delay        Duration     `json:"delay,omitempty" toml:"delay,omitempty"`
	Jitter       Duration     `json:"jitter,omitempty" toml:"jitter,omitempty"`
	Distribution Distribution `json:"distribution,omitempty" toml:"distribution,omitempty"`
	// KeepOrder makes a packet wait for the one before instead of overtaking it.
	KeepOrder bool `json:"keep_order,omitempty" toml:"keep_order,omitempty"`

	// The delay wanders within WaveHeight either side, to a new level in each WavePeriod.
	WaveHeight Duration `json:"wave_height,omitempty" toml:"wave_height,omitempty"`
	WavePeriod Duration `json:"wave_period,omitempty" toml:"wave_period,omitempty"`
	// A spike adds SpikeHeight on average, and fades over twice its height. Spikes
	// come in bursts of SpikeBurst on average, with a mean lull of SpikeEvery between.
	SpikeHeight Duration `json:"spike_height,omitempty" toml:"spike_height,omitempty"`
	SpikeEvery  Duration `json:"spike_every,omitempty" toml:"spike_every,omitempty"`
	SpikeBurst  Packets  `json:"spike_burst,omitempty" toml:"spike_burst,omitempty"`

	// Loss is the share of packets lost: independently, or in runs of mean length Burst.
	Loss  Chance  `json:"loss,omitempty" toml:"loss,omitempty"`
	Burst Packets `json:"burst,omitempty" toml:"burst,omitempty"`
	// BadEnter, instead of Burst, spells out a Gilbert-Elliott chain. After each
	// packet the link enters or leaves a bad state with these chances. There a
	// packet survives with chance BadSurvival; Loss applies to the good state.
	BadEnter    Chance `json:"bad_enter,omitempty" toml:"bad_enter,omitempty"`
	BadLeave    Chance `json:"bad_leave,omitempty" toml:"bad_leave,omitempty"`
	BadSurvival Chance `json:"bad_survival,omitempty" toml:"bad_survival,omitempty"`

	// A packet picked by Reorder is held for ReorderDelay more. If that is zero
	// it skips the delay and the queue instead, as in netem. After a pick, the
	// next ReorderGap-1 packets are passed over.
	Reorder      Chance   `json:"reorder,omitempty" toml:"reorder,omitempty"`
	ReorderDelay Duration `json:"reorder_delay,omitempty" toml:"reorder_delay,omitempty"`
	ReorderGap   int64    `json:"reorder_gap,omitempty" toml:"reorder_gap,omitempty"`

	Duplicate Chance `json:"duplicate,omitempty" toml:"duplicate,omitempty"`
	// Corrupt flips one bit of a packet, for the receiver to detect.
	Corrupt Chance `json:"corrupt,omitempty" toml:"corrupt,omitempty"`

	// Rate, unless zero, sends packets in order, one at a time. Each counts as its
	// bytes, 28 of IP and UDP headers, and Overhead.
	Rate     BitRate `json:"rate,omitempty" toml:"rate,omitempty"`
	Overhead int64   `json:"overhead,omitempty" toml:"overhead,omitempty"`
	// Queue is how many packets the path holds, waiting or under way, before it
	// drops new ones. Zero means 1,000 with a Rate or a capacity, and no limit without.
	Queue int64 `json:"queue,omitempty" toml:"queue,omitempty"`

	// A correlation mixes that share of the last draw into the next. It narrows the
	// draws, so rare faults become rarer, as in netem: prefer Burst. It narrows
	// jitter too, unless the profile has LinuxRules.
	JitterCorrelation    Chance `json:"jitter_correlation,omitempty" toml:"jitter_correlation,omitempty"`
	LossCorrelation      Chance `json:"loss_correlation,omitempty" toml:"loss_correlation,omitempty"`
	ReorderCorrelation   Chance `json:"reorder_correlation,omitempty" toml:"reorder_correlation,omitempty"`
	DuplicateCorrelation Chance `json:"duplicate_correlation,omitempty" toml:"duplicate_correlation,omitempty"`
	CorruptCorrelation   Chance `json:"corrupt_correlation,omitempty" toml:"corrupt_correlation,omitempty"`
}

// Peer describes the computer at one end. A Link ignores it; a match applies it.
type Peer struct {
	// The virtual time that each operation of the game takes.
	FrameCost       Duration `json:"frame_cost,omitempty" toml:"frame_cost,omitempty"`
	SilentFrameCost Duration `json:"silent_frame_cost,omitempty" toml:"silent_frame_cost,omitempty"`
	SaveCost        Duration `json:"save_cost,omitempty" toml:"save_cost,omitempty"`
	LoadCost        Duration `json:"load_cost,omitempty" toml:"load_cost,omitempty"`
	ChecksumCost    Duration `json:"checksum_cost,omitempty" toml:"checksum_cost,omitempty"`
	// SkewPPM is how fast the peer's clock runs, in parts per million; negative is slow.
	SkewPPM   int64    `json:"skew_ppm,omitempty" toml:"skew_ppm,omitempty"`
	LateStart Duration `json:"late_start,omitempty" toml:"late_start,omitempty"`
	// Once in each FreezeEvery the peer stops for FreezeFor.
	FreezeEvery Duration `json:"freeze_every,omitempty" toml:"freeze_every,omitempty"`
	FreezeFor   Duration `json:"freeze_for,omitempty" toml:"freeze_for,omitempty"`
}
