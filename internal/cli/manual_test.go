package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/snesbench/snesbench/internal/fixtures"
)

func TestTheManualsLinksResolve(t *testing.T) {
	pages := readManual(t)
	linked := map[string]bool{}
	for _, page := range pages {
		for _, link := range captured(linkTarget, codeSpan.ReplaceAllString(page.prose(), "")) {
			if strings.Contains(link, "://") {
				continue
			}
			file, anchor, _ := strings.Cut(link, "#")
			path := page.path
			if file != "" {
				path = filepath.Join(filepath.Dir(page.path), file)
				linked[path] = true
			}
			if _, err := os.Stat(path); err != nil {
				t.Errorf("%s: the link %s leads nowhere", page.path, link)
			} else if anchor != "" && !slices.Contains(readPage(t, path).anchors(), anchor) {
				t.Errorf("%s: the link %s names no heading", page.path, link)
			}
		}
	}
	for _, page := range pages[1:] {
		if !linked[page.path] {
			t.Errorf("nothing links to %s", page.path)
		}
	}
}

// parses checks a command line as far as cobra does. A mention in a sentence
// may lack arguments and have placeholders for values.
func parses(line string, isMention bool) error {
	cmd, args, err := newRootCommand().Find(shellWords(line))
	if err != nil {
		return err
	}
	cmd.InitDefaultHelpFlag()
	if isMention {
		return cmd.Flags().ParseAll(args, func(*pflag.Flag, string) error { return nil })
	}
	if err := cmd.ParseFlags(args); err != nil {
		return err
	}
	if err := cmd.ValidateArgs(cmd.Flags().Args()); err != nil {
		return err
	}
	return cmd.ValidateFlagGroups()
}

func TestTheManualsCommandsParse(t *testing.T) {
	justfile := readPage(t, filepath.Join(fixtures.Root(t), "justfile")).text
	lines := 0
	for _, page := range readManual(t) {
		if strings.HasPrefix(page.text, generatedNote) {
			continue
		}
		mentions := strings.Join(captured(codeSpan, page.prose()), "\n")
		for i, text := range []string{page.typed(), mentions} {
			for _, line := range captured(ourCommand, text) {
				lines++
				if err := parses(line, i == 1); err != nil {
					t.Errorf("%s: snesbench %s: %v", page.path, line, err)
				}
			}
			for _, recipe := range captured(justCommand, text) {
				if !regexp.MustCompile(fmt.Sprintf(`(?m)^%s[ :]`, recipe)).MatchString(justfile) {
					t.Errorf("%s: the justfile has no recipe %s", page.path, recipe)
				}
			}
		}
	}
	if lines == 0 {
		t.Error("the manual has no command lines")
	}
}
