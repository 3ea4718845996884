package program

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
)

const (
	maxHelloLines = 1000
	maxNameBytes  = 100
)

// Hello is what a program declares when it starts.
type Hello struct {
	// Name is not empty. Both are short and printable.
	Name, Version string
	// Lines are those that begin with one of the role's keys, in order.
	Lines []Line
}

// Hello reads from "hello" to "ready".
func (r *Reader) Hello(role Role, keys []string) (hello Hello, err error) {
	line, err := r.Line("hello")
	switch words := line.Words(); {
	case err != nil:
		return hello, err
	case len(words) < 2:
		return hello, nonsense(line, fmt.Sprintf("hello %d %s", Version, role))
	case words[0] != strconv.Itoa(Version):
		return hello, fmt.Errorf("answered %s, and this snesbench speaks version %d of the protocol", line.quoted(), Version)
	case words[1] != string(role):
		return hello, fmt.Errorf("answered %s, so it is not a %s", line.quoted(), role)
	}
	verbs := slices.Concat([]string{"name", "version"}, keys, []string{"ready"})
	for range maxHelloLines {
		if line, err = r.Line(verbs...); err != nil {
			return hello, err
		}
		switch line.Verb {
		case "name":
			hello.Name, err = label(line)
		case "version":
			hello.Version, err = label(line)
		case "ready":
			if hello.Name == "" {
				err = errors.New(`did not say its name: add a line such as "name Pong" before "ready"`)
			}
			return hello, err
		default:
			hello.Lines = append(hello.Lines, line)
		}
		if err != nil {
			return hello, err
		}
	}
	return hello, fmt.Errorf(`declared over %d lines without "ready"`, maxHelloLines)
}

func label(line Line) (string, error) {
	if len(line.Text) > maxNameBytes || Printable(line.Text) != line.Text {
		return "", fmt.Errorf("answered %s, but a %s is at most %d bytes of printable UTF-8", line.quoted(), line.Verb, maxNameBytes)
	}
	return line.Text, nil
}
