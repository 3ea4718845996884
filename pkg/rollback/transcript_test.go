package rollback

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

var update = flag.Bool("update", false, "rewrite the answers in the transcripts")

// A transcript is commands, each followed by its indented answer:
//
//	match DELAY JSON   two peers, with these changes to the default settings
//	hold N HEX         what player N holds from now on
//	tick N [TIMES]     deliver N     drop N      (the packets that N has sent)
//	delay N FRAMES     damage N      interrupt N     status
func TestTranscripts(t *testing.T) {
	checkTranscripts(t, "testdata/transcripts/*.txt", func(s *script) func([]string) { return s.do })
}

func checkTranscripts(t *testing.T, pattern string, interpreter func(*script) func(words []string)) {
	paths, _ := filepath.Glob(pattern)
	if len(paths) == 0 {
		t.Fatal("no transcripts")
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			want, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			s := &script{t: t}
			do := interpreter(s)
			for line := range strings.Lines(string(want)) {
				if !strings.HasPrefix(line, " ") {
					s.text.WriteString(line)
					do(strings.Fields(line))
				}
			}
			got := []byte(s.text.String())
			if *update {
				err = os.WriteFile(path, got, 0o644)
			} else if d := diff.Diff(path, want, "now", got); d != nil {
				t.Errorf("%s", d)
			}
			if err != nil {
				t.Fatal(err)
			}
		})
	}
}

type script struct {
	*rig
	t    *testing.T
	pads [2]uint16
	text strings.Builder
}

func (s *script) say(format string, args ...any) { fmt.Fprintf(&s.text, "    "+format+"\n", args...) }

func (s *script) number(word string, base int) int {
	n, err := strconv.ParseInt(word, base, 32)
	if err != nil {
		s.t.Fatal(err)
	}
	return int(n)
}

func (s *script) do(words []string) {
	switch {
	case len(words) == 0 || words[0] == "#":
	case words[0] == "match":
		s.start(s.number(words[1], 10), strings.Join(words[2:], " "))
	case words[0] == "status":
		s.status()
	default:
		s.command(words[0], s.number(words[1], 10)-1, append(words[2:], "1")[0])
	}
}

func (s *script) command(name string, side int, argument string) {
	switch name {
	case "hold":
		s.pads[side] = uint16(s.number(argument, 16))
	case "tick":
		for range s.number(argument, 10) {
			s.describe(s.tick(side))
		}
	case "deliver":
		s.deliver(side)
	case "drop":
		s.drop(side)
	case "damage":
		s.sides[side].game.live.hash++
	case "interrupt":
		s.sides[side].Interrupt()
	case "delay":
		if err := s.sides[side].SetInputDelay(s.number(argument, 10)); err != nil {
			s.say("%v", err)
		}
	default:
		s.t.Fatalf("unknown command %q", name)
	}
}

func (s *script) start(delay int, changes string) {
	settings := DefaultSettings(100)
	if err := json.Unmarshal([]byte(changes), &settings); err != nil {
		s.t.Fatal(err)
	}
	var options [2]Options
	for i := range options {
		options[i] = Options{Delay: Delay{Frames: delay}, Sink: s, Source: SourceFunc(func(int) uint16 { return s.pads[i] })}
	}
	s.rig = newRig(s.t, settings, options)
	s.sides[0].Open(s.sides[1].Opening())
	s.sides[1].Open(s.sides[0].Opening())
}

func (s *script) Emit(r *telemetry.Record) error {
	switch r.Type {
	case telemetry.TypeStall:
		s.say("%d stalls at %d", r.Peer, r.Frame)
	case telemetry.TypeCompare:
		s.say("%d compares checksum %d: equal %t", r.Peer, r.Frame, r.Checksum == r.Remote)
	}
	return nil
}

func (s *script) status() {
	for i, side := range s.sides {
		status := side.Status()
		s.say("%d: confirmed %d, outcome %q, closed %t, reason %q", i+1, status.Confirmed, status.Outcome, side.NextWake() == clock.Never, status.Reason)
		if status.Mismatch != nil {
			s.say("   last agreed %d, saved %+v", status.Mismatch.Agreed, side.Saved())
		}
	}
}

func (s *script) describe(step Step) {
	var parts []string
	for _, op := range step.Ops {
		parts = append(parts, op.String())
	}
	for _, packet := range step.Packets {
		var m message
		m.parse(packet[:len(packet)-TagSize])
		parts = append(parts, "send "+describeMessage(&m))
	}
	if len(parts) > 0 {
		s.say("%s", strings.Join(parts, ", "))
	}
}

func describeMessage(m *message) string {
	text := [...]string{kindInputs: "inputs", kindChecksums: "only", kindSummary: "summary", kindDisconnect: "disconnect"}[m.kind]
	end := int(m.firstFrame)
	for i := 0; i < len(m.runs); i += m.runSize() {
		end += int(m.runs[i+m.runSize()-1])
	}
	if m.kind == kindInputs {
		text += fmt.Sprintf(" [%d,%d)", m.firstFrame, end)
	}
	if count := len(m.checksums) / checksumSize; count > 0 {
		text += fmt.Sprintf(" checksums [%d,%d)", m.firstChecksum, int(m.firstChecksum)+count)
	}
	if m.flags&flagSatisfied != 0 {
		text += " satisfied"
	}
	return text
}
