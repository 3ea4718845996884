// Package cli is the command line, one file a command: flags in, text out.
package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/snesbench/snesbench/internal/program"
	"github.com/snesbench/snesbench/internal/sim/libretro/host"
)

// Main runs the process's command line, and exits with its status.
func Main() {
	host.ServeIfAsked()
	signals := []os.Signal{os.Interrupt, syscall.SIGTERM}
	if !signal.Ignored(syscall.SIGHUP) { // as under nohup
		signals = append(signals, syscall.SIGHUP)
	}
	ctx, stop := signal.NotifyContext(context.Background(), signals...)
	// The first signal asks for a tidy end, and a later one kills. But not at
	// once: timeout(1) signals the process and then its group.
	context.AfterFunc(ctx, func() { time.AfterFunc(time.Second, stop) })
	context.AfterFunc(ctx, program.Interrupt)
	os.Exit(int(execute(ctx, os.Args[1:], os.Stdout, os.Stderr)))
}
