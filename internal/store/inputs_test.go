package store

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

func put(t *testing.T, path string, data []byte) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func confirm(peer, frame int, word uint16) telemetry.Record {
	return telemetry.Record{Type: telemetry.TypeConfirm, Peer: peer, Frame: frame, Inputs: [2]uint16{word, 16}}
}

var completed = telemetry.Record{Type: telemetry.TypeEnd, Outcome: telemetry.Completed, Frame: 2}

func logOf(t *testing.T, records ...telemetry.Record) []byte {
	t.Helper()
	var file bytes.Buffer
	w := fixtures.Must(telemetry.NewWriter(&file, telemetry.Header{ROMSHA256: "abcd"}))
	for _, record := range records {
		if err := w.Emit(&record); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func unpacked(log []byte) []byte { return fixtures.Must(zstd.DecodeTo(nil, log)) }

func TestInputs(t *testing.T) {
	whole := logOf(t, confirm(1, 0, 32), confirm(2, 0, 32), confirm(2, 1, 64), confirm(1, 1, 64), completed)
	both := []sim.Inputs{{32, 16}, {64, 16}}
	saved := append([]byte("\ufeff"), bytes.ReplaceAll(unpacked(whole), []byte("\n"), []byte("\r\n"))...)
	for name, test := range map[string]struct {
		file             []byte
		want             []sim.Inputs
		warning, refusal string
	}{
		"a log":              {file: whole, want: both},
		"unpacked":           {file: unpacked(whole), want: both},
		"saved by an editor": {file: saved, want: both},
		"an inputs file":     {file: []byte("20 10\n40 10\n"), want: both},
		"cut short":          {file: logOf(t, confirm(1, 0, 32)), want: both[:1], warning: "stop after 1 frames"},
		"peers disagree":     {file: logOf(t, confirm(1, 0, 32), confirm(2, 0, 64), completed), refusal: "disagree on the inputs of frame 0"},
		"a gap":              {file: logOf(t, confirm(1, 1, 32), completed), refusal: "lacks the inputs of frame 0"},
		"no frames":          {file: logOf(t, completed), refusal: "no frames"},
		"a state":            {file: []byte("snesbench arena\n..."), refusal: "is a state file"},
	} {
		t.Run(name, func(t *testing.T) {
			path := put(t, filepath.Join(t.TempDir(), "file"), test.file)
			var streamed []sim.Inputs
			warnings, streamErr := EachInput(path, func(frame []uint16) error { streamed = append(streamed, sim.InputsOf(frame)); return nil })
			recording, err := Inputs(path)
			if test.refusal != "" {
				if err == nil || streamErr == nil || !strings.Contains(err.Error(), test.refusal) {
					t.Fatalf("got %v and %v", err, streamErr)
				}
				return
			}
			if err != nil || streamErr != nil || !slices.Equal(recording.Frames, test.want) || !slices.Equal(streamed, test.want) {
				t.Fatalf("got %v (%v) and %v (%v)", recording, err, streamed, streamErr)
			}
			if said := strings.Join(warnings, ""); !slices.Equal(warnings, recording.Warnings) || !strings.Contains(said, test.warning) || (said == "") != (test.warning == "") {
				t.Errorf("warnings %q and %q", warnings, recording.Warnings)
			}
		})
	}

	folder := t.TempDir()
	if _, err := Inputs(folder); err == nil || !strings.Contains(err.Error(), "folder of one run") {
		t.Errorf("an empty folder: %v", err)
	}
	put(t, filepath.Join(folder, rundir.Events), whole)
	if r, err := Inputs(folder); err != nil || r.Len() != 2 || len(r.Mismatches(input.Game{})) != 1 {
		t.Errorf("a run folder on another ROM: %v, %v", r, err)
	}
}
