// Package netcodetest is our own engine as an outside netcode, with faults to order.
package netcodetest

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"regexp"

	"github.com/snesbench/snesbench/examples/netcode/engine/adapter"
)

// Main serves as a netcode. Its arguments are pairs of a regular expression and
// what replaces it in each line of the answers.
func Main() {
	answers, into := io.Pipe()
	go func() { into.CloseWithError(adapter.Serve(os.Stdin, into)) }()
	var patterns []*regexp.Regexp
	for i := 1; i+1 < len(os.Args); i += 2 {
		patterns = append(patterns, regexp.MustCompile(os.Args[i]))
	}
	lines, out := bufio.NewScanner(answers), bufio.NewWriter(os.Stdout)
	ends := regexp.MustCompile(`^(next|ready)`)
	for lines.Scan() {
		line := lines.Text()
		for i, pattern := range patterns {
			line = pattern.ReplaceAllString(line, os.Args[2+2*i])
		}
		if line != "" {
			fmt.Fprintln(out, line)
		}
		if ends.Match(lines.Bytes()) && out.Flush() != nil {
			return
		}
	}
}
