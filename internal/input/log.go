package input

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/snesbench/snesbench/internal/jsonl"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

const logName = "events.jsonl.zst"

// openLog serves the callers of Open that give it a run. It returns nil for any other file.
func openLog(path string) (*Recording, error) {
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		path = filepath.Join(path, logName)
	} else if err != nil || !info.Mode().IsRegular() {
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if _, isLog := jsonl.Head(io.NewSectionReader(file, 0, MaxBytes), 1); !isLog {
		return nil, nil
	}
	return readLog(file)
}

// readLog takes the confirmed inputs of a match, from whichever peer had each first.
func readLog(source io.Reader) (*Recording, error) {
	log, err := telemetry.NewReader(source)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	r := &Recording{sha256: log.Header().ROMSHA256}
	err = log.Each(telemetry.SinkFunc(func(record *telemetry.Record) error {
		switch {
		case record.Type == telemetry.TypeEnd && record.Outcome != telemetry.Completed:
			r.Warnings = append(r.Warnings, fmt.Sprintf("the run did not complete (%s): its inputs stop after %d frames", record.Outcome, r.Len()))
		case record.Type != telemetry.TypeConfirm:
		case record.Frame == r.Len():
			return r.add(record.Inputs)
		case record.Frame > r.Len():
			return fmt.Errorf("the log is damaged: it lacks the inputs of frame %d", r.Len())
		case record.Inputs != r.Frames[record.Frame]:
			return fmt.Errorf("the log is damaged: its peers disagree on the inputs of frame %d", record.Frame)
		}
		return nil
	}))
	if errors.Is(err, telemetry.ErrTruncated) {
		r.Warnings, err = append(r.Warnings, fmt.Sprintf("the log is cut short: its inputs stop after %d frames", r.Len())), nil
	}
	return r, err
}
