package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/replay"
	"github.com/snesbench/snesbench/internal/video"
)

func init() { register(newReplayCommand) }

type replayFlags struct {
	game    settingFlags
	output  outputFlags
	request replay.Request
	run     string
}

func newReplayCommand() *cobra.Command {
	var f replayFlags
	cmd := &cobra.Command{
		Use:   "replay PATH...",
		Short: "Re-run a recorded match, check it, and make a video of it",
		Long: `Rebuild a match from its run folder or log, on one machine with no network, and
check every recorded checksum and stored figure. The status is 3 if one differs. A
log that was cut short is replayed as far as it goes.

The outputs are of the confirmed match or, with --peer, of what that player or
spectator saw. --video shows all peers under their telemetry, and needs ffmpeg.

Name all folders of a real match to see all of its sides. For a dataset, a sweep
or a folder of runs, every match is replayed, after the digests are checked.`,
		Example: `  snesbench replay my-run
  snesbench replay my-run --video match.mp4 --truth
  snesbench replay my-run --rom game.sfc --peer 2 --to 601 --screenshot frame600.png
  snesbench replay dataset.tar.zst`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error { return replayStatus(f.replay(cmd, paths)) },
	}
	f.game.add(cmd, contentSettings)
	f.output.add(cmd)
	flags, r := cmd.Flags(), &f.request
	flags.IntVar(&r.From, "from", 0, "begin the outputs at this `FRAME`")
	flags.IntVar(&r.To, "to", 0, "end the outputs before this `FRAME` (default the end)")
	flags.IntVar(&r.Peer, "peer", 0, "write what peer `N` saw, wrong guesses and stalls included")
	flags.StringVar(&r.Video.Path, "video", "", "write a video to `FILE`: .mp4, .webm or .gif")
	flags.BoolVar(&r.Video.Truth, "truth", false, "add the true timeline to the video, with the wrong pixels lit")
	flags.IntVar(&r.Video.Slow, "slow", 1, "play the video `N` times slower, without sound")
	flags.StringVar(&f.run, "run", "", "replay only the match with this `ID`, of a dataset, a sweep or a folder of runs")
	completeWith(cmd, "peer", "1", "2")
	return cmd
}

func (f *replayFlags) validate(cmd *cobra.Command) error {
	given, r := cmd.Flags().Changed, f.request
	switch {
	case r.From < 0:
		return usageErrorf("--from must be 0 or more")
	case given("to") && r.To <= r.From:
		return usageErrorf("--to must be above --from: it is the frame after the last one written")
	case given("peer") && r.Peer < 1:
		return usageErrorf("--peer must be 1 or more: peers are numbered from 1")
	case r.Video.Slow < 1 || r.Video.Slow > video.MaxSlow:
		return usageErrorf("--slow must be from 1 to %d", video.MaxSlow)
	case r.Video.Path == "" && (r.Video.Truth || given("slow")):
		return usageErrorf("--truth and --slow need --video")
	case r.Video.Path != "":
		return video.Check(r.Video.Path)
	}
	return nil
}

func (f *replayFlags) replay(cmd *cobra.Command, paths []string) (err error) {
	if err := f.validate(cmd); err != nil {
		return err
	}
	if f.request.Outputs, err = f.output.outputs(); err != nil {
		return err
	}
	if r := f.request; !r.WantsFiles() && r.From+r.To+r.Peer > 0 {
		warnf(cmd, "--from, --to and --peer choose what outputs such as --video show, and none is asked for; the whole match is checked")
	}
	matches, err := replay.Find(cmd.Context(), paths, f.game.source())
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, matches.Close()) }()
	if f.run == "" && !f.request.WantsFiles() && matches.WantsAudit() {
		return auditMatches(cmd, matches)
	}
	match, err := matches.Pick(cmd.Context(), f.run)
	if err != nil {
		return err
	}
	bar := newProgress(cmd, "replay", match.Length(f.request), "frames")
	f.request.Progress = bar.set
	result, err := match.Replay(cmd.Context(), f.request)
	bar.finish()
	if err != nil {
		return err
	}
	warnOnce(cmd, result.Warnings, match.Game.Warnings())
	return cmp.Or(printResult(cmd, result, result.Write), withStatus(statusCheckFailed, result.Err()))
}

func auditMatches(cmd *cobra.Command, matches *replay.Collection) error {
	bar := newProgress(cmd, "replay", matches.Len(), "matches")
	audit, err := matches.Audit(cmd.Context(), bar.set)
	bar.finish()
	if err != nil {
		return err
	}
	warnOnce(cmd, audit.Warnings)
	return cmp.Or(printResult(cmd, audit, audit.Write), withStatus(statusCheckFailed, audit.Err()))
}

func replayStatus(err error) error {
	if _, ok := errors.AsType[*replay.RequestError](err); ok || errors.Is(err, video.ErrFormat) {
		return withStatus(statusUsage, err)
	}
	if errors.Is(err, replay.ErrNotAsRecorded) {
		return withStatus(statusCheckFailed, err)
	}
	return mismatchStatus(err)
}
