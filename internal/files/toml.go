package files

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// MaxTOML is the size limit of a TOML file.
const MaxTOML = 4 * MiB

// ReadTOML is DecodeTOML on a file. Its errors name the file.
func ReadTOML[T any](path string, into *T) error {
	data, err := Read(path, MaxTOML)
	if err != nil {
		return err
	}
	if err := DecodeTOML(data, into); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// DecodeTOML fills the fields that the document names and leaves the rest. An
// unknown key or a bad value is an error that gives the line and the key.
func DecodeTOML[T any](data []byte, into *T) error {
	data, err := io.ReadAll(Text(bytes.NewReader(data)))
	if at := loneReturn.FindIndex(data); at != nil {
		return fmt.Errorf("line %d ends in a carriage return alone, which TOML does not allow: save the file with LF or CRLF line ends", 1+bytes.Count(data[:at[0]], []byte("\n")))
	}
	keys, pastLimit := checkOutline(data)
	if err := cmp.Or(err, pastLimit); err != nil {
		return err
	}
	if int64(keys)*int64(len(data)) > quickWork {
		if err := findUnknownKey[T](data); err != nil {
			return err
		}
	}
	err = toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(into)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, _ := first.Position()
		return fmt.Errorf("line %d: unknown key %q", line, strings.Join(first.Key(), "."))
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		return explain(bad, data)
	}
	return err
}

var loneReturn = regexp.MustCompile(`\r([^\n]|$)`)

// wrongType finds the Go type that the decoder wanted.
var wrongType = regexp.MustCompile(`^cannot decode TOML .* of type \*?(.*)$`)

// explain puts a decoder's error in the terms of the file, not of Go.
func explain(bad *toml.DecodeError, data []byte) error {
	line, _ := bad.Position()
	cause := strings.TrimPrefix(bad.Error(), "toml: ")
	if len(bad.Key()) == 0 {
		// Escapes show a curly quote or a no-break space for what it is.
		return fmt.Errorf(`line %d: cannot read %+.60q (%s): write key = value, with words and units in "plain quotes"`, line, lineOf(data, line), cause)
	}
	if match := wrongType.FindStringSubmatch(cause); match != nil {
		cause = remedyFor(match[1])
	}
	return fmt.Errorf("line %d: %s: %s", line, strings.Join(bad.Key(), "."), cause)
}

func remedyFor(goType string) string {
	switch {
	case goType == "string":
		return "write text, in quotes"
	case goType == "bool":
		return "write true or false, without quotes"
	case strings.HasPrefix(goType, "int"), strings.HasPrefix(goType, "uint"):
		return "write a whole number, without quotes"
	case strings.HasPrefix(goType, "[]"):
		return "write a list in brackets, or tables that are each under a [[heading]]"
	}
	return "this key does not take that kind of value"
}

func lineOf(text []byte, number int) string {
	for line := range bytes.Lines(text) {
		if number--; number == 0 {
			return strings.TrimRight(string(line), "\r\n")
		}
	}
	return ""
}
