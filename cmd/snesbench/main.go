// Snesbench is a headless, deterministic SNES and a laboratory for rollback netcode.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/snesbench/snesbench/internal/sim/libretro/host"
)

func main() {
	host.ServeIfAsked()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal asks for a tidy end, and a later one kills. But not at
	// once: timeout(1) signals the process and then its group.
	context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })
	os.Exit(int(execute(ctx, os.Args[1:], os.Stdout, os.Stderr)))
}
