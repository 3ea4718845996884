// Package coretest builds the libretro core that tests run: a toy machine that
// can be given faults. A package that uses it calls Main from TestMain.
package coretest

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/libretro/host"
)

var (
	lock   sync.Mutex
	folder string
	built  = map[string]string{}
)

// Main runs the tests, or serves a core if the test binary was started for that.
func Main(m *testing.M) {
	host.ServeIfAsked()
	m.Run()
	_ = os.RemoveAll(folder)
}

// Compiler is the C compiler, or an error that says why cores cannot be tested.
func Compiler() (string, error) {
	if !host.Supported {
		return "", fmt.Errorf("this build cannot load libretro cores")
	}
	path, err := exec.LookPath(cmp.Or(os.Getenv("CC"), "cc"))
	if err != nil {
		return "", fmt.Errorf("the test core needs a C compiler: %w", err)
	}
	return path, nil
}

// Compile builds the core under a repository's root, with options such as
// -DBY_PATH. A first option that is a file's name picks another core in testdata.
func Compile(root, output string, options ...string) error {
	compiler, err := Compiler()
	if err != nil {
		return err
	}
	name := "testcore.c"
	if len(options) > 0 && !strings.HasPrefix(options[0], "-") {
		name, options = options[0], options[1:]
	}
	source := filepath.Join(root, "internal", "sim", "libretro", "testdata", name)
	said, err := exec.Command(compiler, slices.Concat(options, []string{"-shared", "-fPIC", "-o", output, source})...).CombinedOutput()
	if err != nil {
		return fmt.Errorf("%w: %s", err, said)
	}
	return nil
}

// Build returns the core's path, compiling it once for each set of options. It
// skips the test if that cannot be done.
func Build(t testing.TB, options ...string) string {
	t.Helper()
	if _, err := Compiler(); err != nil {
		t.Skip(err)
	}
	lock.Lock()
	defer lock.Unlock()
	key := strings.Join(options, "")
	if folder == "" {
		folder = fixtures.Must(os.MkdirTemp("", "testcore-")) //nolint:usetesting // it outlives this test
	}
	if built[key] == "" {
		path := filepath.Join(folder, "testcore"+key+".so")
		if err := Compile(fixtures.Root(t), path, options...); err != nil {
			t.Fatal(err)
		}
		built[key] = path
	}
	return built[key]
}

// Source is the core with a game for it, and options given as KEY=VALUE.
func Source(t testing.TB, options ...string) sim.Source {
	t.Helper()
	source := sim.Source{ROM: filepath.Join(t.TempDir(), "game.toy"), Core: sim.CoreSource{Path: Build(t)}}
	err := os.WriteFile(source.ROM, []byte("toy"), 0o666)
	for _, option := range options {
		err = cmp.Or(err, source.Core.SetOption(option))
	}
	if err != nil {
		t.Fatal(err)
	}
	return source
}

// Duel is the core that shows only part of its game, with one of its faults.
func Duel(t testing.TB, fault string) sim.Source {
	t.Helper()
	return sim.Source{Core: sim.CoreSource{Path: Build(t, "duel.c", "-DFAULT="+fault)}}
}
