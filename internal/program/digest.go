package program

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/snesbench/snesbench/internal/files"
)

// paths has an entry for each word of the command: the regular file that it names, or nothing.
func (c Config) paths() (words, paths []string) {
	words, _ = Split(c.Command) // Start reports a bad command
	paths = make([]string, len(words))
	for i, word := range words {
		path := word[len(flagOf(word)):]
		if i == 0 && filepath.Base(path) == path {
			path, _ = exec.LookPath(path)
		} else if !filepath.IsAbs(path) {
			path = filepath.Join(c.Dir, path)
		}
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
			paths[i] = path
		}
	}
	return words, paths
}

// flagOf is what stands before the value in a word such as --model=mine.json.
func flagOf(word string) string {
	if !strings.HasPrefix(word, "-") {
		return ""
	}
	return word[:strings.IndexByte(word, '=')+1]
}

// join is the reverse of Split.
func join(words []string) string {
	if runtime.GOOS == "windows" {
		return `"` + strings.Join(words, `" "`) + `"` // no path holds a quote there
	}
	return shellescape.QuoteCommand(words)
}

// Files are those that the command names, which no output should replace.
func (c Config) Files() (files []string) {
	_, paths := c.paths()
	for _, path := range paths {
		if path != "" {
			files = append(files, path)
		}
	}
	return files
}

// Digest is the SHA-256 of the command's words, with a file's contents in place of
// its name. So it changes with a new build or another argument, and not with a folder.
func (c Config) Digest() string {
	whole := sha256.New()
	words, paths := c.paths()
	for i, word := range words {
		if file, err := os.Open(paths[i]); err == nil {
			contents, _ := files.SHA256(file) // what cannot be read does not count
			_ = file.Close()
			word = flagOf(word) + contents
		}
		fmt.Fprintf(whole, "%q", word)
	}
	return hex.EncodeToString(whole.Sum(nil))
}

// FromHere is the command for our own folder: a file that it names in Dir gets that path.
func (c Config) FromHere() string {
	words, paths := c.paths()
	if filepath.Clean(c.Dir) == "." || len(words) == 0 {
		return c.Command
	}
	for i, path := range paths {
		if onPath := i == 0 && filepath.Base(words[i]) == words[i]; path != "" && !onPath {
			if i == 0 && filepath.Base(path) == path {
				path = "./" + path
			}
			words[i] = flagOf(words[i]) + path
		}
	}
	return join(words)
}
