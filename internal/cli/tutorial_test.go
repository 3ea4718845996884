package cli

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
)

// elision is a line of shown output that stands for any number of real ones.
const elision = "...\n"

var (
	// transcriptStep is a command, which may go on after backslashes, and the output under it.
	transcriptStep = regexp.MustCompile(`(?m)^(\$ (?:.*\\\n)*.*\n)((?:[^$\n].*\n|\n)*)`)
	ofThisHost     = regexp.MustCompile(`took [\d.]+ s|[\d.]+x real time|runs[/\\][\w-]+`)
	numbersAndGaps = regexp.MustCompile(`[\d.#\s]+`)
)

// TestTheTutorial types the commands of the tutorial's console blocks, and holds
// the page's output and pictures to what they give. With -update it rewrites those.
func TestTheTutorial(t *testing.T) {
	page := readPage(t, filepath.Join(fixtures.Root(t), "docs", "tutorial.md"))
	folder := t.TempDir()
	steps := 0
	fresh := fencedBlock.ReplaceAllStringFunc(page.text, func(block string) string {
		parts := fencedBlock.FindStringSubmatch(block)
		if parts[1] != "console" {
			return block
		}
		return "```console\n" + transcriptStep.ReplaceAllStringFunc(parts[2], func(step string) string {
			steps++
			parts := transcriptStep.FindStringSubmatch(step)
			command, shown := parts[1], parts[2]
			t.Run(fmt.Sprint("step ", steps), func(t *testing.T) { shown = followStep(t, folder, command, shown) })
			return command + shown
		}) + "```"
	})
	if steps == 0 {
		t.Fatal("the tutorial has no commands")
	}
	if *update {
		if err := os.WriteFile(page.path, []byte(fresh), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, link := range captured(linkTarget, page.text) {
		if filepath.Ext(link) == ".png" {
			holdPicture(t, filepath.Join(filepath.Dir(page.path), link), filepath.Join(folder, filepath.Base(link)))
		}
	}
}

// followStep runs one command, and returns what the page should show under it.
func followStep(t *testing.T, folder, command, shown string) string {
	words := shellWords(strings.ReplaceAll(command, "\\\n", ""))[1:]
	if _, err := exec.LookPath("ffmpeg"); err != nil && slices.Contains(words, "--video") {
		t.Skip("the tutorial's video needs ffmpeg")
	}
	process := exec.CommandContext(t.Context(), words[0], words[1:]...)
	process.Dir = folder
	output, err := process.CombinedOutput()
	if err != nil {
		t.Fatalf("%s%s%v", command, output, err)
	}
	actual, ok := excerpt(string(output), shown)
	switch {
	case !ok:
		t.Fatalf("the tutorial shows lines that are no longer printed; choose others from\n%s%s", command, output)
	case ofThisHost.ReplaceAllString(actual, "") == ofThisHost.ReplaceAllString(shown, ""):
		return shown
	case !*update:
		t.Errorf("run this test with -update, and check the page's prose. It shows\n%s%s\nbut that gives\n%s", command, shown, actual)
	}
	return actual
}

// excerpt leaves out of the output what the page leaves out. It finds a passage
// after an elision by the words of its first line, whatever the numbers are.
func excerpt(output, shown string) (string, bool) {
	rest := slices.Collect(strings.Lines(output))
	passages := strings.SplitAfter(shown, "\n"+elision)
	if after, cut := strings.CutPrefix(passages[0], elision); cut {
		passages = append([]string{elision, after}, passages[1:]...)
	}
	var kept strings.Builder
	for i, passage := range passages {
		lines := slices.Collect(strings.Lines(passage))
		if i > 0 {
			if passage == "" {
				break
			}
			words := numbersAndGaps.ReplaceAllString(lines[0], "")
			at := slices.IndexFunc(rest, func(line string) bool { return numbersAndGaps.ReplaceAllString(line, "") == words })
			if at < 0 {
				return "", false
			}
			rest = rest[at:]
		}
		if i == len(passages)-1 {
			kept.WriteString(strings.Join(rest, ""))
			break
		}
		length := min(len(lines)-1, len(rest))
		kept.WriteString(strings.Join(rest[:length], "") + elision)
		rest = rest[length:]
	}
	return kept.String(), true
}

// holdPicture compares pixels, because an encoder's bytes change between versions of Go.
func holdPicture(t *testing.T, shown, made string) {
	data, err := os.ReadFile(made)
	if err != nil {
		t.Fatalf("no command of the tutorial makes %s: %v", shown, err)
	}
	decode := func(data []byte) image.Image { return fixtures.Must(png.Decode(bytes.NewReader(data))) }
	if stored, err := os.ReadFile(shown); err == nil && reflect.DeepEqual(decode(stored), decode(data)) {
		return
	}
	if !*update {
		t.Errorf("%s is out of date: run this test with -update", shown)
	} else if err := os.WriteFile(shown, data, 0o666); err != nil {
		t.Fatal(err)
	}
}
