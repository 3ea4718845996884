package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/spec"
)

// expectFlags make play a test.
type expectFlags struct{ conditions, pictures []string }

func (f *expectFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.conditions, "expect", nil,
		"give status 3 unless a `CONDITION` such as 'wram[0x10]==3' holds at the end, or with @600 after 600 frames; repeatable")
	cmd.Flags().StringArrayVar(&f.pictures, "expect-picture", nil,
		"give status 3, and write NAME.diff.png, unless the last picture is that in `FILE`, or with FILE@600 the one after 600 frames; repeatable")
}

func (f *expectFlags) parse() (all []playback.Expectation, _ error) {
	for _, text := range f.conditions {
		e, err := playback.ParseExpect(text)
		if err != nil {
			return nil, usageErrorf("--expect: %w", err)
		}
		all = append(all, e)
	}
	for _, text := range f.pictures {
		e, err := playback.ParseExpectPicture(text)
		if err != nil {
			return nil, usageErrorf("--expect-picture: %w", err)
		}
		all = append(all, e)
	}
	return all, nil
}

// checkReach refuses an expectation about a frame that the flags never play.
func checkReach(expectations []playback.Expectation, whole spec.Whole) error {
	for _, e := range expectations {
		if e.Frame > whole.Frames && whole.Unmet == nil {
			return usageErrorf("%s is expected at frame %d, and the play has %d frames: give more with --frames", e, e.Frame, whole.Frames)
		}
	}
	return nil
}

func writeVerdicts(w io.Writer, verdicts []playback.Verdict) {
	for _, v := range verdicts {
		if v.Met {
			fmt.Fprintf(w, "ok    %s at frame %d\n", v.Expected, v.Frame)
			continue
		}
		fmt.Fprintf(w, "FAIL  %s at frame %d: %s\n", v.Expected, v.Frame, v.Found)
		if v.Difference != "" {
			fmt.Fprintf(w, "      see %s\n", v.Difference)
		}
	}
}

// unmetError names each failed expectation, for whoever sees only standard error.
func unmetError(verdicts []playback.Verdict) error {
	var unmet []error
	for _, v := range verdicts {
		if !v.Met {
			unmet = append(unmet, fmt.Errorf("expected %s at frame %d, but %s", v.Expected, v.Frame, v.Found))
		}
	}
	return withStatus(statusCheckFailed, errors.Join(unmet...))
}
