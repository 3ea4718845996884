package recording

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
)

// jsonHeadBytes is how much of a JSON file is looked at to tell its format.
const jsonHeadBytes = 64 << 10

// A stamp in brackets begins a line of ping, so a bracket alone is not enough.
var jsonStart = regexp.MustCompile(`^(\[\s*)?\{\s*["}]|^\[\s*\]`)

func isJSON(head []string) bool { return jsonStart.MatchString(head[0]) }

var errUnknownJSON = errors.New("this JSON is neither irtt's nor a ping measurement of RIPE Atlas: make a table of it, with a column named rtt_ms")

// eachElement decodes the values of a stream one by one, or those of the arrays
// in it, so that memory does not depend on how many there are.
func eachElement[T any](stream io.Reader, inArrays bool, visit func(T) error) error {
	decoder := json.NewDecoder(stream)
	next := func() error {
		var element T
		if err := decoder.Decode(&element); err != nil {
			return jsonError(err)
		}
		return visit(element)
	}
	for decoder.More() {
		if !inArrays {
			if err := next(); err != nil {
				return err
			}
			continue
		}
		if open, err := decoder.Token(); err != nil || open != json.Delim('[') {
			return errUnknownJSON
		}
		for decoder.More() {
			if err := next(); err != nil {
				return err
			}
		}
		if _, err := decoder.Token(); err != nil {
			return jsonError(err)
		}
	}
	if _, err := decoder.Token(); !errors.Is(err, io.EOF) {
		return jsonError(err)
	}
	return nil
}

// eachOf is eachElement for an array that has been set aside.
func eachOf[T any](array json.RawMessage, visit func(T) error) error {
	return eachElement(bytes.NewReader(array), true, visit)
}

func jsonError(err error) error {
	if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%q is of the wrong type, a %.40s: give the JSON as irtt or RIPE Atlas wrote it, or make a table of it, with a column named rtt_ms", strings.ToLower(mistyped.Field), mistyped.Value)
	}
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return errors.New("the JSON is cut short: save or download it again")
	}
	return fmt.Errorf("the JSON is damaged: %w", err)
}
