package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/snesbench/snesbench/internal/bench"
	"github.com/snesbench/snesbench/internal/store/rundir"
)

// rig is the two programs and how to run them.
type rig struct {
	snesbench, refrun, core, inputs string
	forks, options                  []string
	rounds, frames, warmup          int
	quick                           bool
}

// fairOptions keep the known cores on one thread and out of post-processing. A
// core ignores the others' options.
var fairOptions = []string{"snes9x_hires_blend=disabled", "supafaust_renderer=st"}

// coreName is "snes9x" for snes9x_libretro.so.
func coreName(path string) string {
	name := strings.ToLower(filepath.Base(path))
	return strings.TrimSuffix(strings.TrimSuffix(name, filepath.Ext(name)), "_libretro")
}

// sample is each side's figures on one ROM.
type sample struct {
	ours, theirs bench.Figures
	forks        []float64 // drawn frames
	// overhead is the share of a run's time outside its frames, saves and loads, or NaN.
	overhead float64
}

type row struct {
	workload
	rounds []sample
	// still says, for the core and then each fork, that its picture did not change.
	still []bool
}

// best takes each figure from its own best round.
func (r row) best() sample {
	s := r.rounds[0]
	s.forks = slices.Clone(s.forks)
	for _, round := range r.rounds[1:] {
		s.ours, s.theirs = best(s.ours, round.ours), best(s.theirs, round.theirs)
		for i, frame := range round.forks {
			s.forks[i] = min(s.forks[i], frame)
		}
	}
	s.theirs.Rollback = rollbackOfParts(s.theirs)
	return s
}

func rollbackOfParts(f bench.Figures) float64 {
	return f.Load + bench.Depth*(f.SilentFrame+f.Save) + f.Frame
}

func (r rig) measure(w workload) (result row, err error) {
	result.workload = w
	overhead := math.NaN()
	if !r.quick && !w.coprocessor {
		if overhead, err = r.runOverhead(w); err != nil {
			return result, err
		}
	}
	for _, core := range slices.Concat([]string{r.core}, r.forks) {
		still, err := r.showsOnePicture(core, w)
		if result.still = append(result.still, still); err != nil {
			return result, err
		}
	}
	for range r.rounds {
		s, err := r.round(w)
		if s.overhead = overhead; err != nil {
			return result, err
		}
		result.rounds = append(result.rounds, s)
	}
	return result, nil
}

// coreArguments are refrun's, which takes the first of two options with one key.
func (r rig) coreArguments(core string, w workload, more ...string) []string {
	return slices.Concat([]string{core, w.path, strconv.Itoa(w.frames), "inputs=" + r.inputs}, more, r.options, fairOptions)
}

func (r rig) round(w workload) (s sample, err error) {
	timed := "bench=" + strconv.Itoa(w.warmup)
	if s.theirs, err = figures(r.refrun, r.coreArguments(r.core, w, timed)...); err != nil {
		return s, err
	}
	if s.ours, err = figures(r.snesbench, "bench", "--rom", w.path, "--frames", strconv.Itoa(w.frames), "--warmup", strconv.Itoa(w.warmup),
		"--inputs", r.inputs, "--repeats", "1", "--json"); err != nil {
		return s, err
	}
	silent, err := figures(r.refrun, r.coreArguments(r.core, w, timed, "av=off")...)
	if err != nil {
		return s, err
	}
	s.theirs.SilentFrame = silent.Frame
	s.theirs.Rollback = rollbackOfParts(s.theirs)
	for _, fork := range r.forks {
		drawn, err := figures(r.refrun, r.coreArguments(fork, w, timed)...)
		if err != nil {
			return s, err
		}
		s.forks = append(s.forks, drawn.Frame)
	}
	return s, nil
}

func (r rig) showsOnePicture(core string, w workload) (bool, error) {
	folder, err := os.MkdirTemp("", "compare")
	if err != nil {
		return false, err
	}
	defer os.RemoveAll(folder)
	path := filepath.Join(folder, "hashes")
	if _, err := output(r.refrun, r.coreArguments(core, w, "hashes="+path)...); err != nil {
		return false, err
	}
	text, err := os.ReadFile(path)
	hashes := strings.Fields(string(text))
	return len(slices.Compact(hashes[min(w.warmup, len(hashes)):])) <= 1, err
}

func best(a, b bench.Figures) bench.Figures {
	return bench.Figures{
		Frame: min(a.Frame, b.Frame), SilentFrame: min(a.SilentFrame, b.SilentFrame), Save: min(a.Save, b.Save),
		Load: min(a.Load, b.Load), Checksum: min(a.Checksum, b.Checksum), Rollback: min(a.Rollback, b.Rollback),
	}
}

// output runs a program on one thread.
func output(program string, args ...string) ([]byte, error) {
	const patience = 5 * time.Minute
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append(os.Environ(), "GOMAXPROCS=1")
	out, err := cmd.Output()
	if err != nil && ctx.Err() != nil {
		return nil, fmt.Errorf("%s %s took over %v: try fewer --frames", program, args[0], patience)
	}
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
