package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/session/udp"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

func init() { register(newPeerCommand) }

func newPeerCommand() *cobra.Command {
	var flags peerFlags
	cmd := &cobra.Command{
		Use:   "peer (--listen ADDR | --connect ADDR | --ssh HOST)",
		Short: "Play one side of a match in real time over UDP",
		Long: `Plays one side of a match against other snesbench processes, with the engine, packets
and telemetry of run. The host listens and the others connect. All need the same key
(see keygen), game, length and shared settings; the handshake names any that differ.

With --players, --spectators, --on-desync resync or --drop-after, the match goes on
without a player that vanishes, and the same command takes its seat again.

With --ssh, one command plays both sides: it starts the other on that machine, with a
new key and the same settings, and brings its run back into the folder far.

A profile impairs the packets that this side sends. With --web you play in a browser.
With --inputs - the pad follows standard input: each line is one hex word, the buttons
held from then on.

Exit status 3 means a desync, a refusal or a breach of --require, and 4 that nobody
answered, that there was no seat, or that the host or the only other player left.`,
		Example: `  snesbench keygen match.key
  snesbench peer --key-file match.key --listen :7000
  snesbench peer --key-file match.key --connect 192.0.2.1 --profile combined
  snesbench peer --key-file match.key --listen :7000 --sim arena --players 4 --spectators 1
  snesbench peer --ssh me@192.0.2.1 --bot human
  gamepad-bridge | snesbench peer --key-file match.key --connect 192.0.2.1 --inputs -`,
		// Cobra's own message would quote a key that was given by mistake.
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 0 {
				return errors.New("peer takes no arguments: give the address to --listen or --connect, and the key in a file")
			}
			return nil
		},
		RunE: func(cmd *cobra.Command, _ []string) error {
			if flags.ssh.farSide {
				return serveFarSide(cmd)
			}
			defer flags.folder.discardUnused()
			job, err := flags.job(cmd)
			if err != nil {
				return err
			}
			if flags.web.on {
				return flags.playByHand(cmd, job)
			}
			_, err = flags.play(cmd, job)
			return err
		},
	}
	flags.add(cmd)
	return cmd
}

// play reports the match too. Its result is zero if none came about.
func (f *peerFlags) play(cmd *cobra.Command, job udp.Job) (udp.Result, error) {
	if f.ssh.Host != "" {
		return f.runOverSSH(cmd, job)
	}
	if err := f.open(&job); err != nil {
		return udp.Result{}, err
	}
	result, err := playPeer(cmd, job)
	if err != nil {
		return udp.Result{}, err
	}
	return result, reportPeer(cmd, job, result)
}

func notifier(cmd *cobra.Command) func(line string) {
	return func(line string) { fmt.Fprintln(cmd.ErrOrStderr(), line) }
}

func playPeer(cmd *cobra.Command, job udp.Job) (udp.Result, error) {
	var bar progress
	toPage := job.Notify
	job.Notify = func(line string) {
		if notifier(cmd)(line); toPage != nil {
			toPage(line)
		}
	}
	started := false
	job.Progress = func(frames int) {
		if !started { // the wait for the other side is no part of the rate
			bar, started = newProgress(cmd, "playing", job.Spec.Frames, "frames"), true
		}
		bar.set(frames)
	}
	result, err := udp.Run(cmd.Context(), job)
	bar.finish()
	if _, differ := errors.AsType[udp.Differences](err); differ {
		err = withStatus(statusCheckFailed, err)
	} else if errors.Is(err, udp.ErrNobody) || errors.Is(err, udp.ErrNoSeat) {
		err = withStatus(statusUnfinished, err)
	}
	return result, err
}

func reportPeer(cmd *cobra.Command, job udp.Job, result udp.Result) error {
	for _, warning := range result.Afterwards {
		warnf(cmd, "%s", warning)
	}
	if wantsJSON(cmd) {
		fmt.Fprintln(cmd.ErrOrStderr(), "run folder:", job.Folder)
	}
	if err := printResult(cmd, result, func(w io.Writer) { writePeer(w, result, job.Folder) }); err != nil {
		return err
	}
	return verdictOf([]played{{result: result.Result}})
}

// peerOutcomeLine claims a checksum only for the peers that it was compared with.
func peerOutcomeLine(result udp.Result) string {
	var where string
	switch {
	case !result.Compared:
		where = "this peer"
	case result.Config.Peers() == pad.MinPlayers:
		where = "both peers"
	case result.Player == rollback.Host:
		where = "every player still seated"
	default:
		where = "this peer and the host"
	}
	switch {
	case result.Outcome == telemetry.Completed:
		return fmt.Sprintf("completed: %d frames, final checksum %s on %s", result.Frames, result.FinalChecksum, where)
	case result.Outcome == telemetry.Desync && result.Config.Resync && result.Frames == result.Config.Frames:
		return fmt.Sprintf("desync: %s; played on to %d frames, final checksum %s on this peer", result.Reason, result.Frames, result.FinalChecksum)
	}
	return outcomeLine(result.Summary)
}

func writePeer(w io.Writer, result udp.Result, folder string) {
	s := result.Config
	var players []string
	for i, inputs := range s.UDP.Inputs {
		players = append(players, fmt.Sprintf("%d: %s", i+1, cmp.Or(inputs, "not told")))
	}
	fmt.Fprintf(w, "game      %s\nplayers   %s\n", s.Game, strings.Join(players, "; "))
	fmt.Fprintf(w, "netcode   %s, input delay %s, prediction limit %d\n", s.DescribeNetcode(), s.Get("input-delay"), s.PredictionLimit)
	if s.Opening != nil {
		fmt.Fprintf(w, "script    %s\n", s.Opening)
	}
	if frames := s.RunAhead(result.Player); frames > 0 {
		fmt.Fprintf(w, "run-ahead %d on this side\n", frames)
	}
	fmt.Fprintf(w, "link      UDP to %s, sending through the profile %s\n\n", cmp.Or(result.Network.Remote, "each guest"), s.Profile.Name)
	writeFigures(w, result.Summary)
	if result.Player <= s.Game.Players() {
		writeWorstLinks(w, s.Spec, result.Summary)
	}
	fmt.Fprintln(w)
	if remote := result.Remote; remote != nil {
		who := "the other peer"
		if s.Peers() > pad.MinPlayers {
			who = "the host"
		}
		fmt.Fprintf(w, "%s at frame %d: %d rollbacks, %d stalls, round trip %.1f ms\n", who, remote.Frame, remote.Rollbacks, remote.Stalls, remote.RTTMS)
	}
	fmt.Fprintln(w, peerOutcomeLine(result))
	writeFindings(w, played{result: result.Result}, "")
	fmt.Fprintf(w, "match %s, %.1f s; written to %s\n", result.MatchID, result.DurationS, folder)
}
