package main

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const (
	romTable = "conformance/roms.tsv"
	romKind  = "roms"
)

// sharedKinds are the folders of test data in the shared folder.
var sharedKinds = []string{"vectors", "movies", "traces", "humans"}

// presentData names the test data on this host, as internal/fixtures does.
func presentData(shared, vectorCache, romCache, table string) (names []string, err error) {
	list := func(kind, folder string) {
		entries, _ := os.ReadDir(folder) // an absent folder holds nothing
		for _, entry := range entries {
			if !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && path.Ext(entry.Name()) != ".md" {
				names = append(names, kind+"/"+entry.Name())
			}
		}
	}
	for _, kind := range sharedKinds {
		list(kind, filepath.Join(shared, kind))
	}
	list("vectors", vectorCache)
	rows, err := os.ReadFile(table)
	for row := range strings.Lines(string(rows)) {
		name, _, _ := strings.Cut(row, "\t")
		if _, err := os.Stat(filepath.Join(romCache, name)); err == nil {
			names = append(names, romKind+"/"+name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), err
}

// proves reports whether a test's passing counts as a use. Several tests open every ROM, but one runs its row.
func proves(t test, name string) bool {
	return path.Dir(name) != romKind || strings.HasPrefix(t.name, "TestROMs/")
}

// uses allows for a test that asks for a whole folder.
func (r results) uses(name string) bool { return r.used[name] || r.used[path.Dir(name)] }

func countOfKind(names []string, kind string) (count int) {
	for _, name := range names {
		if path.Dir(name) == kind {
			count++
		}
	}
	return count
}
