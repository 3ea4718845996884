package program

import (
	"errors"
	"strings"
)

// Split gives the words of a command line, by the rules of this system's shell
// for quotes and backslashes. Nothing is expanded.
func Split(command string) ([]string, error) {
	words, err := split(strings.TrimSpace(command))
	if err == nil && (len(words) == 0 || words[0] == "") {
		err = errors.New("the command is empty")
	}
	return words, err
}
