package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"time"

	"github.com/snesbench/snesbench/internal/bench"
	"github.com/snesbench/snesbench/internal/store/rundir"
)

// rig is the two programs and how to run them.
type rig struct {
	snesbench, refrun, core, inputs string
	options                         []string
	rounds, frames, warmup          int
	quick                           bool
}

// fairOptions keep the known cores on one thread and out of post-processing. A
// core ignores the others' options.
var fairOptions = []string{"snes9x_hires_blend=disabled", "supafaust_renderer=st"}

// row is each side's best figures on one ROM.
type row struct {
	workload
	ours, theirs bench.Figures
	// overhead is the share of a run's time outside its frames, saves and loads, or NaN.
	overhead float64
}

func (r rig) measure(w workload) (row, error) {
	result := row{workload: w, overhead: math.NaN()}
	frames, warmup := strconv.Itoa(w.frames), strconv.Itoa(w.warmup)
	// refrun takes the first of two options with one key.
	core := slices.Concat([]string{r.core, w.path, frames, "inputs=" + r.inputs, "bench=" + warmup}, r.options, fairOptions)
	for round := range r.rounds {
		drawn, err := figures(r.refrun, core...)
		if err != nil {
			return result, err
		}
		ours, err := figures(r.snesbench, "bench", "--rom", w.path, "--frames", frames, "--warmup", warmup, "--inputs", r.inputs, "--repeats", "1", "--json")
		if err != nil {
			return result, err
		}
		silent, err := figures(r.refrun, append(core, "av=off")...)
		if err != nil {
			return result, err
		}
		theirs := bench.Figures{Frame: drawn.Frame, SilentFrame: silent.Frame, Save: drawn.Save, Load: drawn.Load}
		if round == 0 {
			result.ours, result.theirs = ours, theirs
		}
		result.ours, result.theirs = best(result.ours, ours), best(result.theirs, theirs)
	}
	t := &result.theirs
	t.Rollback = t.Load + bench.Depth*(t.SilentFrame+t.Save) + t.Frame
	if r.quick || w.coprocessor {
		return result, nil
	}
	var err error
	result.overhead, err = r.runOverhead(w)
	return result, err
}

func best(a, b bench.Figures) bench.Figures {
	return bench.Figures{
		Frame: min(a.Frame, b.Frame), SilentFrame: min(a.SilentFrame, b.SilentFrame), Save: min(a.Save, b.Save),
		Load: min(a.Load, b.Load), Checksum: min(a.Checksum, b.Checksum), Rollback: min(a.Rollback, b.Rollback),
	}
}

// output runs a program on one thread.
func output(program string, args ...string) ([]byte, error) {
	cmd := exec.Command(program, args...)
	cmd.Env = append(os.Environ(), "GOMAXPROCS=1")
	out, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s: %w: %s", program, err, exit.Stderr)
	}
	return out, err
}

// figures reads the JSON that ends a program's output, after whatever a core prints.
func figures(program string, args ...string) (f bench.Figures, err error) {
	out, err := output(program, args...)
	if err != nil {
		return f, err
	}
	err = json.Unmarshal(out[bytes.LastIndex(out, []byte("\n{"))+1:], &f)
	return f, err
}

// runOverhead holds a whole `run` process against what it timed inside the game.
func (r rig) runOverhead(w workload) (float64, error) {
	folder, err := os.MkdirTemp("", "compare")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(folder)
	start := time.Now()
	if _, err := output(r.snesbench, "run", "--rom", w.path, "--profile", "combined", "--frames", strconv.Itoa(w.frames), "--inputs", r.inputs, "--out", folder); err != nil {
		return 0, err
	}
	whole := time.Since(start)
	var inGame time.Duration
	err = rundir.EachTiming(folder, func(t rundir.Timing) error {
		inGame += t.Shown + t.Silent + t.Save + t.Load
		return nil
	})
	return 1 - inGame.Seconds()/whole.Seconds(), err
}
