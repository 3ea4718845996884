package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/export"
	"github.com/snesbench/snesbench/internal/observe"
	"github.com/snesbench/snesbench/internal/replay"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/internal/store"
)

// observeFlags are export's for observations.
type observeFlags struct {
	game  settingFlags
	parts []string
	plan  observe.Plan
	// recordings are the paths that are no runs.
	recordings []string
}

var observedSettings = without(soloSettings, "bot", "inputs")

func (f *observeFlags) add(cmd *cobra.Command) {
	f.game.add(cmd, observedSettings)
	flags := cmd.Flags()
	flags.StringSliceVar(&f.parts, "observe", nil, "parquet: play again, and keep these `PARTS`: picture, a memory such as wram, a range such as wram:0-0x1fff, a symbol, or fields")
	flags.IntVar(&f.plan.Every, "every", 1, "observe after every `N` frames")
	flags.IntVar(&f.plan.Peer, "peer", 0, "observe what peer `N` saw too, wrong guesses included")
	completeWith(cmd, "observe", "picture", "wram", "fields")
}

// split takes the recordings out of the paths.
func (f *observeFlags) split(cmd *cobra.Command, paths []string) (others []string, err error) {
	given := cmd.Flags().Changed
	if f.parts == nil {
		own := append([]string{"every", "peer"}, observedSettings...)
		if i := slices.IndexFunc(own, given); i >= 0 {
			return nil, usageErrorf("--%s is only for --observe", own[i])
		}
		return paths, nil
	}
	if f.plan.Parts, err = observe.ParseParts(f.parts); err != nil {
		return nil, usageErrorf("--observe: %w", err)
	}
	if f.recordings, others, err = store.SplitRecordings(cmd.Context(), paths); err != nil {
		return nil, err
	}
	logged := without(observedSettings, contentSettings...)
	switch i := slices.IndexFunc(logged, given); {
	case f.plan.Every < 1 || f.plan.Every > observe.MaxEvery:
		return nil, usageErrorf("--every must be from 1 to %d", observe.MaxEvery)
	case given("peer") && f.plan.Peer < 1:
		return nil, usageErrorf("--peer must be 1 or more: peers are numbered from 1")
	case given("peer") && len(f.recordings) > 0:
		return nil, usageErrorf("%s is a recording, which has no peers: make a run of it with run --inputs", f.recordings[0])
	case i >= 0 && len(others) > 0:
		return nil, usageErrorf("--%s is for movies and inputs files, and %s is played as it was logged: export them apart", logged[i], others[0])
	}
	return others, nil
}

// observations are nil unless they are asked for. The set was found under the paths.
func (f *observeFlags) observations(set *store.Set, paths []string) (*export.Observations, error) {
	if f.parts == nil {
		return nil, nil
	}
	matches := replay.Over(set, paths, f.game.source())
	recordings := observe.Recordings{Paths: f.recordings, Unique: set.Unique, Resolve: func(path string) (spec.Job, error) {
		job, err := f.game.resolver().Solo(f.game.given.With("inputs", path))
		return job, settingError(err)
	}}
	o := &export.Observations{Plan: &f.plan, Each: func(ctx context.Context, visit func(observe.Source) error) error {
		if err := matches.Observed(ctx, &f.plan, visit); err != nil {
			return err
		}
		return recordings.Each(&f.plan, visit)
	}}
	if len(f.recordings) == 0 {
		return o, nil
	}
	first, err := recordings.Resolve(f.recordings[0])
	if err != nil {
		return nil, err
	}
	o.Players, o.Wide = first.Game.Players(), first.Game.Description.InputWords() > 1
	return o, nil
}

func (f *observeFlags) read() []string {
	return slices.Concat(f.recordings, newResolver().Files(f.game.given))
}
