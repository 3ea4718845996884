package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/inspect"
	"github.com/snesbench/snesbench/internal/playback"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/pkg/bot"
)

var (
	// A line of the listing is an offset in the segment, the depth of .include, up to four bytes, and the source.
	listedLine = regexp.MustCompile(`^([0-9A-F]{6})r \d  (.{12}) ?(?:([@\w]*):)?\s*(\S*)`)
	tracedLine = regexp.MustCompile(`^[08]0([89A-F][0-9A-F]{3})  (\w{3}).* BC:([0-9A-F ]+) ; (\S+)`)
)

// listedCode is the first bank's code by offset, with "rr" for a byte that the linker fills in.
type listedCode struct {
	bytes map[int]string
	// words are the first of each source line, and labels those that begin one.
	words, labels map[int]string
	macros        map[string]bool
}

func readListing(t *testing.T, path string) listedCode {
	code, inCode := listedCode{map[int]string{}, map[int]string{}, map[int]string{}, map[string]bool{}}, true
	inMacro := false
	for line := range strings.Lines(string(fixtures.Must(os.ReadFile(path)))) {
		parts := listedLine.FindStringSubmatch(fmt.Sprintf("%-24s", strings.TrimSpace(line)))
		if parts == nil {
			continue
		}
		switch word := parts[4]; word {
		case ".code", ".rodata", ".bss", ".zeropage", ".segment":
			inCode = word == ".code"
		case ".macro":
			code.macros[strings.Fields(line[strings.Index(line, word):])[1]], inMacro = true, true
		case ".endmacro":
			inMacro = false
		}
		offset := int(fixtures.Must(strconv.ParseInt(parts[1], 16, 32)))
		if !inCode || inMacro {
			continue
		}
		if parts[3] != "" && parts[3][0] != '@' && code.labels[offset] == "" {
			code.labels[offset] = parts[3]
		}
		for i, value := range strings.Fields(parts[2]) {
			if code.bytes[offset+i] = value; i == 0 && parts[4] != "" {
				code.words[offset] = parts[4]
			}
		}
	}
	if len(code.words) == 0 {
		t.Fatal("the listing has no code")
	}
	return code
}

func TestATraceAgreesWithTheListing(t *testing.T) {
	if _, err := exec.LookPath("ca65"); err != nil {
		t.Skip("needs ca65, from the cc65 package")
	}
	work := t.TempDir()
	fixtures.Must(assemble("../..", work))
	code := readListing(t, filepath.Join(work, listing))

	trace, style := filepath.Join(work, "trace.txt"), fixtures.Must(bot.Load("masher"))
	fixtures.Must(playback.Play(t.Context(), playback.Job{
		Game: fixtures.Must(games.Open(sim.Source{})), Script: playback.Bots([]bot.Style{style, style}, 1), Frames: 24,
		Outputs: playback.Outputs{Inside: inspect.Request{Trace: trace}},
	}))
	seen, named := map[string]bool{}, 0
	for line := range strings.Lines(string(fixtures.Must(os.ReadFile(trace)))) {
		if seen[line[:6]] {
			continue
		}
		seen[line[:6]] = true
		parts := tracedLine.FindStringSubmatch(line)
		if parts == nil {
			t.Fatalf("cannot read %q", line)
		}
		offset, bytes := int(fixtures.Must(strconv.ParseInt(parts[1], 16, 32)))-0x8000, strings.Fields(parts[3])
		for i, value := range bytes {
			if listed := code.bytes[offset+i]; listed != value && listed != "rr" && listed != "" {
				t.Errorf("byte %d is %s in the listing: %s", i, listed, line)
			}
		}
		if label := code.labels[offset]; label != "" && label != parts[4] {
			t.Errorf("the listing has the label %s: %s", label, line)
		}
		word := code.words[offset]
		if word == "" || code.macros[word] || word[0] == '.' {
			continue
		}
		if named++; !strings.EqualFold(word, parts[2]) || code.bytes[offset+len(bytes)] != "" && code.words[offset+len(bytes)] == "" {
			t.Errorf("the listing has %s, or another length: %s", word, line)
		}
	}
	t.Logf("%d addresses were traced, %d of them outside macros", len(seen), named)
	if named < 700 {
		t.Error("too few instructions were compared")
	}
}
