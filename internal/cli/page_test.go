package cli

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/snesbench/snesbench/internal/fixtures"
)

// manualPage is the README or a page under docs.
type manualPage struct{ path, text string }

var (
	fencedBlock  = regexp.MustCompile("(?ms)^```(\\w*)\n(.*?)^```$")
	codeSpan     = regexp.MustCompile("`([^`]+)`")
	linkTarget   = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	pageHeading  = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchors = regexp.MustCompile(`[^\pL\pN _-]`)
	shellWord    = regexp.MustCompile(`(?:"[^"]*"|'[^']*'|[^\s"'])+`)
	quotedText   = regexp.MustCompile(`"([^"]*)"|'([^']*)'`)
	endOfCommand = regexp.MustCompile(`^(?:[|&;#<]|2?>)`)
	ourCommand   = regexp.MustCompile(`(?m)(?:^\s*|\$ |\| |go run \./cmd/)snesbench (.*)$`)
	justCommand  = regexp.MustCompile(`(?m)^just (\w[\w-]*)`)
)

func readPage(t *testing.T, path string) manualPage {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return manualPage{path, strings.ReplaceAll(string(data), "\r\n", "\n")}
}

func readManual(t *testing.T) []manualPage {
	root := fixtures.Root(t)
	pages := []manualPage{readPage(t, filepath.Join(root, "README.md"))}
	err := filepath.WalkDir(filepath.Join(root, "docs"), func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".md" {
			pages = append(pages, readPage(t, path))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return pages
}

// captured is the first group of every match.
func captured(pattern *regexp.Regexp, text string) (found []string) {
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		found = append(found, match[1])
	}
	return found
}

func (p manualPage) prose() string { return fencedBlock.ReplaceAllString(p.text, "") }

// anchors are the names that GitHub gives the headings.
func (p manualPage) anchors() (anchors []string) {
	for _, heading := range captured(pageHeading, p.prose()) {
		anchors = append(anchors, strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(heading), ""), " ", "-"))
	}
	return anchors
}

// typed is what the page's shell blocks ask a reader to type, a command a line.
func (p manualPage) typed() string {
	var typed strings.Builder
	for _, block := range fencedBlock.FindAllStringSubmatch(p.text, -1) {
		for line := range strings.Lines(strings.ReplaceAll(block[2], "\\\n", "")) {
			if block[1] == "sh" || block[1] == "console" && strings.HasPrefix(line, "$ ") {
				typed.WriteString(line)
			}
		}
	}
	return typed.String()
}

// shellWords splits a line's first command into its arguments.
func shellWords(line string) (words []string) {
	for _, word := range shellWord.FindAllString(line, -1) {
		if endOfCommand.MatchString(word) {
			break
		}
		words = append(words, quotedText.ReplaceAllString(word, "$1$2"))
	}
	return words
}
