package telemetry

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
)

// A record of the wrong shape is damage. Left to itself, encoding/json would cut
// or pad an array to fit, and take a missing or null field for zero.

// fieldsOf lists what a Writer puts in every record of a type.
var fieldsOf = [len(typeNames)][]string{
	TypeStart:    {"time_ns", "input_delay", "tick_ns"},
	TypeFrame:    {"time_ns", "frame", "depth", "rtt_us", "inputs"},
	TypeRollback: {"time_ns", "frame", "at_frame", "depth", "rtt_us", "rerun"},
	TypeStall:    {"time_ns", "frame"},
	TypeConfirm:  {"time_ns", "frame", "inputs"},
	TypeChecksum: {"time_ns", "frame", "checksum"},
	TypeCompare:  {"time_ns", "frame", "checksum", "remote_checksum"},
	TypeDelay:    {"time_ns", "frame", "input_delay"},
	TypeTotals: {
		"time_ns", "packets_sent", "bytes_sent", "packets_received", "packets_lost",
		"packets_duplicate", "packets_rejected", "saves", "loads", "busy_ns",
	},
	TypePacket: {"time_ns", "seq", "bytes", "fate", "delay_ns"},
	TypeVisual: {"time_ns", "frame", "wrong_pixels", "pixels"},
	TypeEnd:    {"time_ns", "outcome", "frames"},

	TypeSkip: {"time_ns", "frame", "inputs"},
	TypeLink: {
		"time_ns", "rtt_us", "packets_sent", "bytes_sent", "packets_received", "packets_lost",
		"packets_duplicate", "packets_rejected",
	},
	TypeLeave:  {"time_ns", "frame"},
	TypeReturn: {"time_ns", "frame"},
	TypeJoin:   {"time_ns", "frame", "bytes", "elapsed_ns"},
	TypeResync: {"time_ns", "frame", "bytes", "elapsed_ns", "at_frame", "depth", "rerun"},
}

// checkFields fails if a record's text lacks a field of its type.
func checkFields(r *Record, text []byte) error {
	names := fieldsOf[r.Type]
	if r.Type == TypeEnd && r.Outcome == Completed {
		names = append(slices.Clip(names), "final_checksum")
	}
	// Decoding twice would double the time of reading, and nearly every line passes this.
	if inOrder(text, names) && !bytes.Contains(text, []byte("null")) {
		return nil
	}
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(text, &fields); err != nil {
		return err
	}
	for _, name := range names {
		if value := fields[name]; value == nil || string(value) == "null" {
			return fmt.Errorf("the %s record has no %s", r.Type, name)
		}
	}
	return nil
}

func inOrder(text []byte, keys []string) bool {
	var quoted [32]byte
	for _, key := range keys {
		var found bool
		if _, text, found = bytes.Cut(text, append(append(append(quoted[:0], '"'), key...), `":`...)); !found {
			return false
		}
	}
	return true
}

// inputsArray reads exactly two words.
type inputsArray Inputs

func (a *inputsArray) UnmarshalJSON(text []byte) error {
	inside, isArray := bytes.CutPrefix(bytes.TrimSuffix(text, []byte("]")), []byte("["))
	first, second, _ := bytes.Cut(inside, []byte(","))
	for i, digits := range [][]byte{first, second} {
		word, err := strconv.ParseUint(string(bytes.TrimSpace(digits)), 10, 16)
		if err != nil || !isArray {
			return fmt.Errorf("the inputs %.40s are not two 16-bit words", text)
		}
		a[i] = uint16(word)
	}
	return nil
}

type rerunArray []Inputs

func (a *rerunArray) UnmarshalJSON(text []byte) error {
	var frames []inputsArray
	err := json.Unmarshal(text, &frames)
	*a = make(rerunArray, len(frames))
	for i, inputs := range frames {
		(*a)[i] = inputs
	}
	return err
}

// fullChecksum reads a checksum that has all its digits.
type fullChecksum Checksum

func (c *fullChecksum) UnmarshalText(text []byte) error {
	const digits = 16
	if len(text) != digits {
		return fmt.Errorf("checksum %.40q is not %d hex digits", text, digits)
	}
	return (*Checksum)(c).UnmarshalText(text)
}

// chipsObject reads a JSON object of checksums without losing its order.
type chipsObject []ChipSum

func (c *chipsObject) UnmarshalJSON(text []byte) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	if token, err := decoder.Token(); err != nil || token != json.Delim('{') {
		return errors.New("chips is not an object")
	}
	for decoder.More() {
		key, err := decoder.Token()
		if err != nil {
			return err
		}
		var sum fullChecksum
		if err := decoder.Decode(&sum); err != nil {
			return err
		}
		*c = append(*c, ChipSum{fmt.Sprint(key), uint64(sum)})
	}
	return nil
}
