package figure

// Why a match may not measure a figure.
const (
	noCosts     = "the peers' work costs nothing: give a simulated match --costs, or --frame-cost and --silent-frame-cost"
	noTrip      = "no packet had made a round trip by the last frame: play a longer match, on a link that works both ways"
	noPackets   = "the other peer sent nothing"
	noFrames    = "no frame was shown"
	noResponse  = "no frame beyond the input delay was shown: play a longer match"
	noPictures  = "pictures are compared only with --visual"
	noGroup     = "the match had two players, and no spectators, leaving or resync"
	noSpectator = "no spectator saw a frame: add one with --spectators"
	noAhead     = "no peer ran ahead: give --run-ahead"
	tooOld      = "the summary is older than this figure: run the match again"
)

// all is in the order of an export's columns, so a new figure goes last.
var all = []Figure{
	{
		Name: "frames_shown", Label: "frames shown", HigherIsBetter: true, Among: Stayers,
		Meaning: "The number of frames that the player saw.",
	},
	{
		Name: "fps", Label: "effective frame rate", Unit: "fps", Decimals: 2, HigherIsBetter: true,
		Meaning: "Frames shown a second, from the peer's start to its last frame, or to the end of a freeze that ended the match.",
	},
	{
		Name: "stalls", Label: "stalls",
		Meaning: "The number of ticks that showed nothing because another player's input had not come.",
	},
	{
		Name: "stalls_per_minute", Label: "stalls a minute", Decimals: 1,
		Meaning: "Stalls for each minute from the peer's start to the end of the match.",
	},
	{
		Name: "longest_freeze_ms", Label: "longest freeze", Unit: "ms", Decimals: 1,
		Meaning: "The longest that one picture stayed up beyond its tick, whatever the cause.",
	},
	{
		Name: "rollbacks", Label: "rollbacks",
		Meaning: "The number of times that a wrong guess was corrected by loading a state and running frames again.",
	},
	{
		Name: "mean_rollback_depth", Label: "mean rollback depth", Unit: "frames", Decimals: 2,
		Meaning: "The mean number of frames that one rollback ran again.",
	},
	{
		Name: "max_rollback_depth", Label: "deepest rollback", Unit: "frames",
		Meaning: "The most frames that one rollback ran again.",
	},
	{
		Name: "resimulated_frames", Label: "re-simulated frames",
		Meaning: "The number of frames that all rollbacks together ran again.",
	},
	{
		Name: "resimulation_ratio", Label: "re-simulated per frame shown", Decimals: 3, lack: noFrames,
		Meaning: "Frames run again, divided by frames shown.",
	},
	{
		Name: "predicted_frames", Label: "frames shown on a guess",
		Meaning: "The number of frames that were first shown with a guess at another player's input.",
	},
	{
		Name: "mean_prediction_depth", Label: "mean prediction depth", Unit: "frames", Decimals: 2, lack: noFrames,
		Meaning: "How many frames rested on guesses when a frame was shown, on average.",
	},
	{
		Name: "accuracy_pct", Label: "accuracy, as Backstep counts it", Unit: "%", Decimals: 1, HigherIsBetter: true, lack: noFrames,
		Meaning: "One minus rollbacks over frames shown on a guess, which mostly tells how seldom the other player changes input.",
	},
	{
		Name: "right_input_pct", Label: "frames shown with the right input", Unit: "%", Decimals: 1, HigherIsBetter: true, lack: noFrames,
		Meaning: "The share of confirmed frames that were first shown with all players' true inputs, those that were run ahead beyond the game's least lag included.",
	},
	{
		Name: "input_delay", Label: "input delay at the end", Unit: "frames",
		Meaning: "The peer's input delay when the match ended.",
	},
	{
		Name: "input_lag_ms", Label: "input lag", Unit: "ms", Decimals: 1, lack: noFrames,
		Meaning: "The input delay as a time, averaged over the frames shown, without stalls or the game's own lag.",
	},
	{
		Name: "rtt_ms", Label: "round trip at the end", Unit: "ms", Decimals: 1, lack: noTrip,
		Meaning: "The peer's smoothed round trip at its last frame, which describes only the end of the match.",
	},
	{
		Name: "loss_pct", Label: "incoming loss", Unit: "%", Decimals: 1, lack: noPackets,
		Meaning: "The share of the other players' packets that never arrived intact, an outage at the end included.",
	},
	{
		Name: "bandwidth_kbps", Label: "sent", Unit: "kbit/s", Decimals: 1,
		Meaning: "The rate at which the peer sent, without IP and UDP headers.",
	},
	{
		Name: "cpu_pct", Label: "modelled CPU load", Unit: "%", Decimals: 1, lack: noCosts,
		Meaning: "The time that the cost model charged, as a share of the time from the peer's start to the end.",
	},
	{
		Name: "checksums_compared", Label: "checksums compared", HigherIsBetter: true, Among: Stayers,
		Meaning: "The number of checksums that the peer held against another's. In a group, the host compares with each other peer.",
	},
	{
		Name: "packets_sent", Label: "packets sent",
		Meaning: "The number of packets that the peer handed to the link.",
	},
	{
		Name: "bytes_sent", Label: "bytes sent",
		Meaning: "The bytes in the packets sent, without IP and UDP headers.",
	},
	{
		Name: "packets_received", Label: "packets received", HigherIsBetter: true, Among: Stayers,
		Meaning: "The number of packets accepted, each counted once. In a group, also those that came intact while either end was dropped.",
	},
	{
		Name: "packets_lost", Label: "packets lost",
		Meaning: "The number of the other peer's packets that never arrived intact, an outage at the end included.",
	},
	{
		Name: "packets_duplicate", Label: "duplicate packets",
		Meaning: "The number of packets dropped because they had arrived before.",
	},
	{
		Name: "packets_rejected", Label: "packets rejected",
		Meaning: "The number of packets dropped as corrupted, forged or foreign.",
	},
	{
		Name: "saves", Label: "saves",
		Meaning: "The number of states saved.",
	},
	{
		Name: "loads", Label: "loads",
		Meaning: "The number of states loaded.",
	},
	{
		Name: "busy_ns", Label: "modelled CPU time", Unit: "ns", lack: noCosts,
		Meaning: "The time that the cost model charged in all.",
	},
	{
		Name: "wrong_frames", Label: "frames with wrong pixels", Visual: true,
		Meaning: "The number of frames shown with any pixel that differs from the true timeline's.",
	},
	{
		Name: "wrong_frames_pct", Label: "share of frames with wrong pixels", Unit: "%", Decimals: 1, Visual: true,
		Meaning: "The share of the frames shown that had any wrong pixel.",
	},
	{
		Name: "mean_wrong_pixels_pct", Label: "mean wrong pixels in such a frame", Unit: "%", Decimals: 2, Visual: true,
		Meaning: "The share of pixels that were wrong, in the frames that had any.",
	},
	{
		Name: "max_wrong_pixels_pct", Label: "most wrong pixels in a frame", Unit: "%", Decimals: 2, Visual: true,
		Meaning: "The share of pixels that were wrong in the worst frame.",
	},
	{
		Name: "glitches", Label: "glitches", Visual: true,
		Meaning: "The number of unbroken runs of frames with wrong pixels.",
	},
	{
		Name: "mean_glitch_ms", Label: "mean glitch", Unit: "ms", Decimals: 1, Visual: true,
		Meaning: "How long a glitch stayed on screen on average, stalls included.",
	},
	{
		Name: "longest_glitch_ms", Label: "longest glitch", Unit: "ms", Decimals: 1, Visual: true,
		Meaning: "How long the longest glitch stayed on screen, stalls included.",
	},
	{
		Name: "response_p95_ms", Label: "press to picture, 95th percentile", Unit: "ms", Decimals: 1, Leading: true, lack: noResponse,
		Meaning: "The time within which 95% of presses reach a finished frame, stalls and overruns included, for a press on every tick.",
	},
	{
		Name: "late_frames_per_minute", Label: "late frames a minute", Decimals: 1, Leading: true, lack: noCosts,
		Meaning: "Frames a minute that the cost model's work or freezes left unfinished when the next tick was due.",
	},
	{
		Name: "rtt_p50_ms", Label: "median round trip", Unit: "ms", Decimals: 1, Leading: true, lack: noTrip,
		Meaning: "The median round trip over the match's time, with the peer's smoothing undone.",
	},
	{
		Name: "rtt_p95_ms", Label: "round trip, 95th percentile", Unit: "ms", Decimals: 1, Leading: true, lack: noTrip,
		Meaning: "The round trip that 95% of the match's time stayed within, with the peer's smoothing undone.",
	},
	{
		Name: "rtt_p99_ms", Label: "round trip, 99th percentile, estimated", Unit: "ms", Decimals: 1, Leading: true, lack: noTrip,
		Meaning: "The round trip that 99% of the match's time stayed within, estimated by undoing the peer's smoothing. Short spikes can make it read as little as half of the truth.",
	},
	{
		Name: "rollback_depth_p99", Label: "rollback depth, 99th percentile", Unit: "frames", Leading: true,
		Meaning: "The depth that 99% of the rollbacks stayed within.",
	},
	{
		Name: "behind_ms", Label: "behind the host", Unit: "ms", Decimals: 1, Among: Spectators, Session: true, lack: noSpectator,
		Meaning: "How long after the host a spectator showed the picture that it had up, on average over its ticks, so that a freeze counts.",
	},
	{
		Name: "leaves", Label: "times dropped", Among: Everyone, Session: true, lack: noGroup,
		Meaning: "The number of times that the host went on without the peer, because it had left or fallen silent.",
	},
	{
		Name: "joins", Label: "times joined", Among: Everyone, Session: true, lack: noGroup,
		Meaning: "The number of times that the peer took the host's state, to join late or to come back.",
	},
	{
		Name: "join_ms", Label: "time to join", Unit: "ms", Decimals: 1, Among: Everyone, Session: true, lack: noGroup,
		Meaning: "How long the peer waited for the host's state, over all the times that it asked, a wait that never ended included.",
	},
	{
		Name: "resyncs", Label: "resyncs", Among: Everyone, Session: true, lack: noGroup,
		Meaning: "The number of times that the peer took the host's state after a desync.",
	},
	{
		Name: "resync_ms", Label: "time lost to resyncs", Unit: "ms", Decimals: 1, Among: Everyone, Session: true, lack: noGroup,
		Meaning: "The time from finding a desync to being in step again, over all resyncs.",
	},
	{
		Name: "worst_link_loss_pct", Label: "loss on the lossiest link", Unit: "%", Decimals: 1, Session: true, lack: noGroup,
		Meaning: "The highest incoming loss from any one other player, which loss_pct thins out among the good links.",
	},
	{
		Name: "hidden_lag_ms", Label: "game's own lag hidden", Unit: "ms", Decimals: 1, HigherIsBetter: true, Ahead: true, lack: noAhead,
		Meaning: "How much sooner running ahead shows a press, on average, which is never more than the game's own lag. The input lag and the time from press to picture leave that lag out, and so do not fall.",
	},
}
