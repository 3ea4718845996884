package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/netcode/netcodetest"
	"github.com/snesbench/snesbench/internal/sim/external/testgame"
	"github.com/snesbench/snesbench/internal/sim/libretro/coretest"
	"github.com/snesbench/snesbench/internal/sim/libretro/host"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"snesbench": Main, "testgame": testgame.Main, "test-netcode": netcodetest.Main})
}

// scriptCommands are what scripts may use beside testscript's own commands.
// Another test file may add to them from init.
var scriptCommands = map[string]func(ts *testscript.TestScript, negated bool, args []string){
	"status":  scriptStatus,
	"json":    scriptJSON,
	"jsonenv": scriptJSONEnv,
	"unzstd":  scriptUnzstd,
}

// TestScripts runs testdata/script. $REPO is the repository's root, and the
// condition [long] holds when the full-length suites are asked for, and [cores]
// when the libretro test core can be built and loaded.
func TestScripts(t *testing.T) {
	root := fixtures.Root(t)
	testscript.Run(t, testscript.Params{
		Dir:  "testdata/script",
		Cmds: scriptCommands,
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", root)
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name == "long" {
				return fixtures.Long(), nil
			}
			if name == "cores" {
				_, err := coretest.Compiler()
				return err == nil, nil
			}
			if name == "python" {
				return exec.Command("python3", "-c", "import sys; sys.exit(sys.version_info < (3, 10))").Run() == nil, nil
			}
			if name == "nocores" {
				return !host.Supported, nil
			}
			return false, fmt.Errorf("unknown condition %q", name)
		},
	})
}

// status N PROGRAM ARG... runs a program and requires its exit status.
func scriptStatus(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N PROGRAM ARG...")
	}
	got := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// json FILE PATH REGEXP requires the whole value at a path such as peers.0.fps
// to match. FILE may be stdout.
func scriptJSON(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) != 3 {
		ts.Fatalf("usage: json FILE PATH REGEXP")
	}
	value := jsonValue(ts, args[0], args[1])
	matched, err := regexp.MatchString("^(?:"+args[2]+")$", value)
	ts.Check(err)
	if matched == negated {
		ts.Fatalf("%s is %s", args[1], value)
	}
}

// jsonenv NAME FILE PATH puts the value at a path in $NAME.
func scriptJSONEnv(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 3 {
		ts.Fatalf("usage: jsonenv NAME FILE PATH")
	}
	ts.Setenv(args[0], jsonValue(ts, args[1], args[2]))
}

func jsonValue(ts *testscript.TestScript, file, path string) string {
	value := json.RawMessage(ts.ReadFile(file))
	for step := range strings.SplitSeq(path, ".") {
		if index, err := strconv.Atoi(step); err == nil {
			var array []json.RawMessage
			ts.Check(json.Unmarshal(value, &array))
			if index >= len(array) {
				ts.Fatalf("%s: no element %d", path, index)
			}
			value = array[index]
			continue
		}
		var object map[string]json.RawMessage
		ts.Check(json.Unmarshal(value, &object))
		if value = object[step]; value == nil {
			ts.Fatalf("%s: no field %s", path, step)
		}
	}
	var compact bytes.Buffer
	ts.Check(json.Compact(&compact, value))
	return strings.Trim(compact.String(), `"`)
}

// unzstd FROM TO decompresses a file.
func scriptUnzstd(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: unzstd FROM TO")
	}
	text, err := zstd.DecodeTo(nil, []byte(ts.ReadFile(args[0])))
	ts.Check(err)
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), text, 0o666))
}
