package place

import (
	"regexp"
	"strings"
)

// format reads one kind of symbol file, a trimmed line at a time.
type format interface {
	read(line string) error
	symbols() *Symbols
}

var debugFileStart = regexp.MustCompile(`^version\s+major=`)

// formatStartedBy is nil for a line that could be in any file, such as a comment or a title.
func formatStartedBy(line string) format {
	switch lower := strings.ToLower(line); {
	case debugFileStart.MatchString(lower):
		return newDebugFile()
	case viceLabel.MatchString(line):
		return &labelFile{}
	case lower == "modules list:" || lower == "segment list:" || strings.HasPrefix(lower, exportsHeading):
		return &mapFile{}
	case lower == "[information]" || lower == "[labels]" || lower == "[definitions]" || wlaLabel.MatchString(line):
		return &wlaFile{section: "labels", sizes: map[string]int{}}
	}
	return nil
}
