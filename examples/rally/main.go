// Rally is a bat-and-ball game in a module of its own. It uses snesbench's exported
// packages to sync-test itself, and then to play a match between two bots: over
// a simulated link, or with -udp in real time over loopback sockets. With -serve
// it is a program for `snesbench --game-cmd './rally -serve'`.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"

	"github.com/snesbench/snesbench/pkg/bot"
	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
	"github.com/snesbench/snesbench/profiles"
)

func main() {
	profile := flag.String("profile", "combined", "a built-in profile or a TOML `file`")
	frames := flag.Int("frames", 600, "the length of the match")
	logPath := flag.String("log", "", "write the simulated match's log to this new `file`, such as events.jsonl.zst")
	udp := flag.Bool("udp", false, "play over loopback UDP instead of the profile")
	serving := flag.Bool("serve", false, "be the game of snesbench --game-cmd")
	planted := flag.String("fault", "", "with -serve, plant a desync: unsaved, map-order or clock")
	flag.Parse()
	if *serving {
		if err := serveLab(fault(*planted)); err != nil {
			log.Fatal(err)
		}
		return
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if err := run(ctx, *profile, *frames, *logPath, *udp); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, profile string, frames int, logPath string, udp bool) (err error) {
	config := match.DefaultConfig(frames)
	if config.Profile, err = profiles.Load(profile); err != nil {
		return err
	}
	players, err := bots(config.Seed)
	if err != nil {
		return err
	}
	if err := rollback.SyncTest(config.Settings, newRally(config.Slots()), players); err != nil {
		return err
	}
	if udp {
		statuses, err := playOnLoopback(ctx, config.Settings, players)
		for i, status := range statuses {
			fmt.Printf("peer %d: %s, %d frames, checksum %016x\n", i+1, status.Outcome, status.Confirmed, status.Checksum)
		}
		return errors.Join(err, failure(statuses[0].Outcome, statuses[0].Reason))
	}
	events := io.Discard
	if logPath != "" {
		file, openErr := os.OpenFile(logPath, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
		if openErr != nil {
			return openErr
		}
		defer func() { err = errors.Join(err, file.Close()) }()
		events = file
	}
	summary, err := simulate(ctx, config, players, events)
	if err != nil {
		return err
	}
	return errors.Join(json.NewEncoder(os.Stdout).Encode(summary), failure(summary.Outcome, summary.Reason))
}

func bots(seed uint64) ([2]rollback.Source, error) {
	style, err := bot.Named(bot.Default)
	return [2]rollback.Source{bot.New(style, seed, 1), bot.New(style, seed, 2)}, err
}

func failure(outcome telemetry.Outcome, reason string) error {
	if outcome == telemetry.Completed {
		return nil
	}
	return fmt.Errorf("%s: %s", outcome, reason)
}
