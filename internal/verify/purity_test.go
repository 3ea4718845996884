package verify

import (
	"fmt"
	"go/ast"
	"go/types"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/snesbench/snesbench/internal/fixtures"
)

// deciding are the packages that decide a state or an event.
var deciding = []string{
	"./pkg/machine/...", "./pkg/clock", "./pkg/rollback", "./pkg/match", "./pkg/bot", "./pkg/impair",
	"./internal/random", "./internal/input", "./internal/playback", "./internal/sim", "./internal/sim/arena", "./internal/sim/snes",
}

// exempt are the files in them that decide neither, each with the reason.
var exempt = map[string]string{}

var (
	clockReads = []string{"Now", "Since", "Until", "After", "AfterFunc", "Tick", "NewTimer", "NewTicker", "Sleep"}
	mapWalks   = []string{"All", "Keys", "Values"}
	// hostChance are the packages whose top-level functions draw on the host.
	hostChance = []string{"math/rand", "math/rand/v2", "crypto/rand", "hash/maphash"}
)

// impurities lists what could differ between hosts or runs, as "FILE:LINE: what".
func impurities(t *testing.T, patterns ...string) (found []string) {
	root := fixtures.Root(t)
	loaded, err := packages.Load(&packages.Config{Dir: root, Mode: packages.NeedName | packages.NeedSyntax | packages.NeedTypes | packages.NeedTypesInfo}, patterns...)
	if err != nil || packages.PrintErrors(loaded) > 0 || len(loaded) < len(patterns) {
		t.Fatalf("cannot load %v: %v", patterns, err)
	}
	for _, p := range loaded {
		if p.Name == "main" {
			continue // a code generator
		}
		for _, file := range p.Syntax {
			name := filepath.ToSlash(strings.TrimPrefix(p.Fset.File(file.Pos()).Name(), root+string(filepath.Separator)))
			if exempt[name] != "" {
				continue
			}
			ast.PreorderStack(file, nil, func(node ast.Node, stack []ast.Node) bool {
				if what := impurity(p.TypesInfo, node, stack); what != "" {
					found = append(found, fmt.Sprintf("%s:%d: %s", name, p.Fset.Position(node.Pos()).Line, what))
				}
				return true
			})
		}
	}
	return slices.Compact(found)
}

func impurity(info *types.Info, node ast.Node, stack []ast.Node) string {
	switch node := node.(type) {
	case *ast.RangeStmt:
		if _, ok := info.TypeOf(node.X).Underlying().(*types.Map); ok {
			return "map order"
		}
	case *ast.SelectorExpr:
		if f, ok := info.Uses[node.Sel].(*types.Func); ok && f.Pkg() != nil && f.Signature().Recv() == nil {
			switch from := f.Pkg().Path(); {
			case from == "time" && slices.Contains(clockReads, f.Name()):
				return "the wall clock"
			case from == "maps" && slices.Contains(mapWalks, f.Name()) && !sorted(info, stack[len(stack)-2]):
				return "map order"
			case slices.Contains(hostChance, from):
				return "the host's randomness"
			}
		}
	}
	// An untyped constant such as 1e9 is exact, and the compiler's business.
	if expression, ok := node.(ast.Expr); ok && info.TypeOf(expression) != nil {
		basic, ok := info.TypeOf(expression).Underlying().(*types.Basic)
		if ok && basic.Info()&(types.IsFloat|types.IsComplex) != 0 && basic.Info()&types.IsUntyped == 0 {
			return "a float"
		}
	}
	return ""
}

// sorted recognises slices.Sorted, which takes the order out of a walk over a map.
func sorted(info *types.Info, node ast.Node) bool {
	call, ok := node.(*ast.CallExpr)
	if !ok {
		return false
	}
	f := typeutil.StaticCallee(info, call)
	return f != nil && f.FullName() == "slices.Sorted"
}

func TestNothingThatDecidesStateDependsOnTheHost(t *testing.T) {
	const planted = "internal/verify/testdata/impure/impure.go:"
	var caught []string
	for _, finding := range impurities(t, append(deciding, "./internal/verify/testdata/impure")...) {
		if rest, ok := strings.CutPrefix(finding, planted); ok {
			caught = append(caught, rest)
		} else {
			t.Error(finding)
		}
	}
	want := []string{"12: a float", "13: map order", "16: map order", "17: the wall clock", "18: the host's randomness"}
	if !slices.Equal(caught, want) {
		t.Errorf("of the planted faults it found %q, want %q", caught, want)
	}
}
