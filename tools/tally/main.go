// Tally reads the events of go test -json on standard input.
//
//	tally show    prints each package's verdict, and the output of what failed
//	tally count   says what ran, what skipped and why, and what test data went unused
//
// Either ends with status 1 if something failed. Run it from the repository's root.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/snesbench/snesbench/internal/fixtures"
)

func main() {
	passed, err := run(os.Args[1:])
	if err != nil {
		fmt.Fprintln(os.Stderr, "tally:", err)
	}
	if !passed {
		os.Exit(1)
	}
}

func run(args []string) (passed bool, err error) {
	switch {
	case slices.Equal(args, []string{"show"}):
		r, err := read(os.Stdin, os.Stdout)
		return err == nil && len(r.with(failed)) == 0, err
	case slices.Equal(args, []string{"count"}):
		r, err := read(os.Stdin, io.Discard)
		if err != nil {
			return false, err
		}
		present, err := presentData(fixtures.SharedFolder("."), fixtures.VectorCache(), fixtures.ROMCache(), romTable)
		return err == nil && r.count(os.Stdout, present), err
	}
	return false, errors.New("usage: tally show|count < EVENTS")
}
