package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/fixtures"
)

// event is a line of go test -json. .ci/run writes the same for each of its steps.
type event struct{ Action, Package, Test, Output string }

// verdict is ordered, so that of a test's several runs the highest counts.
type verdict int

const (
	skipped verdict = iota + 1
	passed
	failed
)

var verdicts = map[string]verdict{"skip": skipped, "pass": passed, "fail": failed}

type test struct{ pkg, name string }

func (t test) String() string { return strings.TrimSpace(t.pkg + " " + t.name) }

type results struct {
	verdicts map[test]verdict
	reasons  map[test]string
	// used holds the data that a test asked for and then passed with.
	used map[string]bool
}

// read also shows what go test would without -json.
func read(events io.Reader, show io.Writer) (results, error) {
	r := results{map[test]verdict{}, map[test]string{}, map[string]bool{}}
	running := map[test][]string{}
	for lines := json.NewDecoder(events); lines.More(); {
		var e event
		if err := lines.Decode(&e); err != nil {
			return r, fmt.Errorf("not the output of go test -json: %w", err)
		}
		t := test{e.Package, e.Test}
		switch v, ended := verdicts[e.Action]; {
		case ended:
			r.end(t, v, running[t], show)
			delete(running, t)
		case e.Test != "":
			running[t] = append(running[t], e.Output)
		case e.Output != "PASS\n" && !strings.HasSuffix(e.Output, "[no test files]\n"):
			fmt.Fprint(show, e.Output)
		}
	}
	// A test that crashed or ran out of time has no verdict of its own.
	for t, output := range running {
		r.end(t, failed, output, show)
	}
	return r, nil
}

func (r results) end(t test, v verdict, output []string, show io.Writer) {
	// A package counts only if it fails, as it may before any test runs.
	if t.name != "" || v == failed {
		r.verdicts[t] = max(r.verdicts[t], v)
	}
	switch v {
	case failed:
		fmt.Fprint(show, strings.Join(output, ""))
	case skipped:
		r.reasons[t] = reason(output)
	case passed:
		for _, line := range output {
			if _, name, ok := strings.Cut(strings.TrimSpace(line), fixtures.UseMark); ok && proves(t, name) {
				r.used[name] = true
			}
		}
	}
}

var (
	framing    = regexp.MustCompile(`^\s*(===|---) `)
	loggedFrom = regexp.MustCompile(`^\s*(\S+\.go:\d+: )?(skipped: )?`)
)

// reason is the last line that a skipped test logged.
func reason(output []string) (last string) {
	for _, line := range output {
		if !framing.MatchString(line) {
			last = cmp.Or(strings.TrimSpace(loggedFrom.ReplaceAllString(line, "")), last)
		}
	}
	return cmp.Or(last, "no reason given")
}

func (r results) with(v verdict) (tests []test) {
	for t, own := range r.verdicts {
		if own == v {
			tests = append(tests, t)
		}
	}
	slices.SortFunc(tests, func(a, b test) int { return cmp.Compare(a.String(), b.String()) })
	return tests
}

// count reports whether all is well. Each piece of data that is present and unused counts as a failure.
func (r results) count(out io.Writer, present []string) bool {
	byReason := map[string][]test{}
	for _, t := range r.with(skipped) {
		byReason[r.reasons[t]] = append(byReason[r.reasons[t]], t)
	}
	for _, why := range slices.Sorted(maps.Keys(byReason)) {
		fmt.Fprintf(out, "skipped %d: %s\n        such as %s\n", len(byReason[why]), why, byReason[why][0])
	}
	unused := slices.DeleteFunc(slices.Clone(present), r.uses)
	for _, kind := range slices.Concat(sharedKinds, []string{romKind}) {
		all := countOfKind(present, kind)
		fmt.Fprintf(out, "%s: %d present, %d used\n", kind, all, all-countOfKind(unused, kind))
	}
	for _, name := range unused {
		fmt.Fprintf(out, "FAILED: %s is present, but no test passed with it\n", name)
	}
	for _, t := range r.with(failed) {
		fmt.Fprintf(out, "FAILED: %s\n", t)
	}
	passes, failures := len(r.with(passed)), len(r.with(failed))+len(unused)
	fmt.Fprintf(out, "%d passed, %d failed, %d skipped\n", passes, failures, len(r.with(skipped)))
	return passes > 0 && failures == 0
}
