// Snesbench is a headless, deterministic SNES and a laboratory for rollback netcode.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/snesbench/snesbench/internal/sim/libretro/host"
)

func main() {
	host.ServeIfAsked()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks for a tidy end; a second one kills.
	context.AfterFunc(ctx, stop)
	os.Exit(int(execute(ctx, os.Args[1:], os.Stdout, os.Stderr)))
}
