// Command netcodes turns the sweeps of examples/netcode/comparison into the tables
// of docs/comparison.md, which it prints.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/snesbench/snesbench/internal/store"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "netcodes:", err)
		os.Exit(1)
	}
}

func run(sweeps []string) error {
	ctx := context.Background()
	set, err := store.Find(ctx, sweeps)
	if err != nil {
		return err
	}
	defer set.Close()
	var all results
	if err := set.Each(ctx, all.add); err != nil {
		return err
	}
	if err := all.check(); err != nil {
		return err
	}
	all.write(os.Stdout)
	return nil
}
