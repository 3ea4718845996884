package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/store"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/internal/verify"
)

func init() { register(newVerifyCommand) }

type verifyFlags struct {
	settingFlags
	checks                         []string
	write, against, saveState, out string
	matchFrames                    int
	child                          bool
}

func newVerifyCommand() *cobra.Command {
	var f verifyFlags
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Check that a game is deterministic, here and across machines",
		Long: `Play a game with the bots or --inputs, and check that every frame's state is the
same in a second process, without picture and sound, in reference mode, after a
rollback and in a fresh machine. A built-in game is also held against its golden
fingerprint. A failed check is explained, and gives status 3.

With --core, find what makes the core differ, in which bytes of its state, and the
flags with which its matches stay in step, and try those in a longer match. The
verdict is safe, unsafe, or unknown where verify cannot see enough.

With --game-cmd, tell plain nondeterminism from state that depends on drawing and
state that is not saved, and name the field.`,
		Example: `  snesbench verify
  snesbench verify --rom game.sfc --write here.fingerprint
  snesbench verify --rom game.sfc --against here.fingerprint   # on another machine
  snesbench verify --frames 200 --inject-desync 'frame=100,field=wram.data[0x1234]'`,
		Args: onlyFlags,
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd) },
	}
	f.add(cmd, soloSettings, []string{"inject-desync"})
	flags := cmd.Flags()
	flags.StringSliceVar(&f.checks, "check", nil, "make only these `CHECKS`: "+strings.Join(verify.CheckNames(), ", ")+", and saving for a core")
	flags.IntVar(&f.matchFrames, "match-frames", 0, "with --core, try the advice in a match of `N` frames (default four times the checks' length, and at least a minute)")
	flags.StringVar(&f.write, "write", "", "save the run's fingerprint in `FILE`")
	flags.StringVar(&f.against, "against", "", "repeat the run of the fingerprint in `FILE`, and compare")
	flags.StringVar(&f.saveState, "save-state", "", "with --against, compare nothing and write the state after --frames to `FILE`")
	flags.StringVar(&f.out, "out", "", "leave the states of a failed check in `DIR` (default a new folder under "+rundir.Root+"/)")
	flags.BoolVar(&f.child, "child", false, "be the second process")
	flags.Lookup("child").Hidden = true
	completeWith(cmd, "check", verify.CheckNames()...)
	for _, recorded := range []string{"inputs", "input-offset", "bot", "seed", "check", "match-frames"} {
		cmd.MarkFlagsMutuallyExclusive("against", recorded)
	}
	cmd.MarkFlagsMutuallyExclusive("write", "save-state")
	return cmd
}

func (f *verifyFlags) run(cmd *cobra.Command) error {
	if f.child {
		return verify.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout())
	}
	if f.saveState != "" && f.against == "" {
		return usageErrorf("--save-state needs --against; otherwise use play --save-state")
	}
	if err := f.checkOutputs(); err != nil {
		return err
	}
	if f.against != "" {
		return f.runAgainst(cmd)
	}
	s, err := f.solo(cmd)
	if err != nil {
		return err
	}
	if s.Spec.Frames < 1 || s.Spec.Frames > verify.MaxFrames {
		return usageErrorf("verify plays from 1 to %d frames, not %d; give --frames", verify.MaxFrames, s.Spec.Frames)
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if s.Game.Description.Core == nil { // a core's are in its advice
		warnOnce(cmd, s.Game.Warnings())
	}
	job := verify.Job{
		Game: s.Game, Seed: s.Spec.Seed, Checks: f.checks, Fault: s.Spec.Fault,
		Child: []string{self, "verify", "--child"}, Folder: f.folder, Repeat: givenArgs(cmd, "check", "write", "out"),
		MatchFrames: f.matchFrames,
	}
	job.SetInputs(s.Feed().List(s.Spec.Frames))
	if s.Recording == nil {
		job.Later = s.Script()
	}
	return f.report(cmd, job, job.Steps(), func(job verify.Job) (verify.Report, error) { return verify.Run(cmd.Context(), job) })
}

func (f *verifyFlags) checkOutputs() error {
	outputs, read := []string{f.write, f.saveState}, append(newResolver().Files(f.given), f.against)
	return cmp.Or(
		files.CheckOutputs(outputs, read...), store.Spare(outputs, read...),
		files.CheckEnding(f.write, "a fingerprint", ".fingerprint", ".zst"), playback.CheckStateEnding(f.saveState),
	)
}

func (f *verifyFlags) runAgainst(cmd *cobra.Command) error {
	theirs, err := verify.ReadFingerprint(f.against)
	if err != nil {
		return err
	}
	game, err := games.ReopenAnyRevision(theirs.Game, f.source(), theirs.Start)
	if err != nil {
		return mismatchStatus(err)
	}
	inputs := theirs.Frames()
	s, err := newResolver().Again(f.given, game, len(inputs))
	if err != nil {
		return settingError(err)
	}
	frames := s.Spec.Frames
	if frames > len(inputs) {
		return usageErrorf("the fingerprint has only %d frames", len(inputs))
	}
	job := verify.Job{
		Game: game, Seed: theirs.Seed, Fault: s.Spec.Fault,
		Repeat: givenArgs(cmd, "frames", "duration", "write", "out", "inject-desync"),
	}
	job.SetInputs(inputs[:frames])
	warnOnce(cmd, game.Doubts)
	if f.saveState != "" {
		result, err := verify.SaveState(cmd.Context(), job, f.saveState)
		if err != nil {
			return err
		}
		return printPlayed(cmd, result, leftByHand{})
	}
	return f.report(cmd, job, frames, func(job verify.Job) (verify.Report, error) { return verify.Against(cmd.Context(), job, theirs) })
}

// report runs a job, printing each check as it ends.
func (f *verifyFlags) report(cmd *cobra.Command, job verify.Job, steps int, run func(verify.Job) (verify.Report, error)) error {
	if err := job.Validate(); err != nil {
		return withStatus(statusUsage, err)
	}
	bar := newProgress(cmd, "verify", steps, "frames")
	job.Progress = bar.set
	if !wantsJSON(cmd) {
		job.Checked = func(check verify.Check) {
			bar.clear()
			check.Write(cmd.OutOrStdout())
		}
	}
	report, err := run(job)
	bar.finish()
	if err == nil && f.write != "" {
		err = report.Fingerprint.WriteFile(f.write)
	}
	if err != nil {
		return err
	}
	err = printResult(cmd, report, report.WriteConclusion)
	if err == nil && report.Passed && report.Advice.Unproven() {
		return withStatus(statusCheckFailed, errors.New("the checksum leaves bytes out, and the verdict is unknown"))
	}
	if err != nil || report.Passed {
		return err
	}
	return withStatus(statusCheckFailed, fmt.Errorf("failed: %s", strings.Join(report.Failures(), ", ")))
}

func (f *verifyFlags) folder() (string, error) { return (&folderFlags{out: f.out}).path("verify") }

// mismatchStatus gives "another ROM" and "another revision" the status of a mismatch.
func mismatchStatus(err error) error {
	if _, ok := errors.AsType[*sim.MismatchError](err); ok {
		return withStatus(statusCheckFailed, err)
	}
	return err
}

// givenArgs is the command as it was given, less the named flags and those that
// only shape its output.
func givenArgs(cmd *cobra.Command, omit ...string) []string {
	args := []string{cmd.Name()}
	omit = append(omit, jsonFlag, "cpuprofile")
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if slices.Contains(omit, flag.Name) {
			return
		}
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(interface{ GetSlice() []string }); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			if flag.NoOptDefVal != "" {
				args = append(args, "--"+flag.Name+"="+value)
			} else {
				args = append(args, "--"+flag.Name, value)
			}
		}
	})
	return args
}
