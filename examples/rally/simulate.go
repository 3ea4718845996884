package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"

	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// simulate plays over the configuration's link in virtual time. The summary and
// the log are those of `snesbench run`.
func simulate(ctx context.Context, config match.Config, players [2]rollback.Source, log io.Writer) (telemetry.Summary, error) {
	described, err := json.Marshal(config)
	if err != nil {
		return telemetry.Summary{}, err
	}
	writer, err := telemetry.NewWriter(log, telemetry.Header{Game: "rally", Seed: config.Seed, Config: described})
	if err != nil {
		return telemetry.Summary{}, err
	}
	var summarizer telemetry.Summarizer
	_, err = match.Run(ctx, config, match.Options{
		Games:   [2]rollback.Game{newRally(config.Slots()), newRally(config.Slots())},
		Sources: players,
		Sink:    telemetry.Sinks{&summarizer, writer},
	})
	return summarizer.Summary(), errors.Join(err, writer.Close())
}
