// Package recording reads the files in which people record a link: the output
// of ping and its relatives, and tables of delays.
//
// A reader gives the right probes, or an error that names the cause and the
// flag that settles it. What it had to assume, it says in a note.
package recording

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"time"

	"github.com/klauspost/compress/gzip"

	"github.com/snesbench/snesbench/internal/files"
)

// The limits of a recording. MaxBytes also bounds what a compressed one holds.
const (
	MaxBytes  = 256 * files.MiB
	MaxProbes = 10_000_000
	MaxDelay  = 10 * time.Minute
)

// The marks of a probe that got no answer.
const (
	Lost          = -1
	LostOutbound  = -2
	LostReturning = -3
)

// Options say what a recording does not. They are those of impair.TraceOptions.
type Options struct {
	Interval   time.Duration
	OneWay     bool
	Column     string
	Unit       string
	Host       string
	LossColumn string
	Timeout    time.Duration
}

// Trace is a recording as probes at a fixed interval. Its fields are those of
// impair.Trace, and Format names the kind of file.
type Trace struct {
	Format     string
	Interval   time.Duration
	DelaysUS   []int32
	OutboundUS []int32
	Waits      int
	Notes      []string
	Reading    string
}

// format is a kind of file, known by its first lines.
type format struct {
	name string
	// unit is that of the delays, unless the file chooses.
	unit       string
	recognises func(head []string) bool
	read       func(s *series, file source) error
}

// formats are tried in order. Whatever is nothing else may be a table.
var formats = []format{
	{"irtt", "ns", isIRTT, readIRTT},
	{"RIPE Atlas", "ms", isJSON, readAtlas},
	{"PingPlotter", "ms", isPingPlotter, readPingPlotter},
	{"mtr", "us", isMTR, readMTR},
	{"fping", "ms", isFping, readFping},
	{"MikroTik", "ms", isMikroTik, readMikroTik},
	{"PsPing", "ms", isPsPing, readPsPing},
	{"ping", "ms", isPing, readPing},
	{"a table", "", func([]string) bool { return true }, readTable},
}

// Read reads a recording in any of the formats, plain or compressed with gzip.
func Read(data []byte, options Options) (Trace, error) {
	if err := options.validate(); err != nil {
		return Trace{}, err
	}
	file, err := open(data)
	if err != nil {
		return Trace{}, err
	}
	var f format
	for _, f = range formats {
		if f.recognises(file.head) {
			break
		}
	}
	if err := options.suit(f); err != nil {
		return Trace{}, err
	}
	s := series{options: options, hosts: hosts{wanted: strings.TrimSpace(options.Host)}}
	if err := cmp.Or(f.read(&s, file), s.hosts.settle()); err != nil {
		return Trace{}, err
	}
	return s.trace(f.name)
}

func (o Options) validate() error {
	switch {
	case o.Unit != "" && unitOf(o.Unit) == 0:
		return fmt.Errorf("--trace-unit is %q, but must be s, ms, us or ns", o.Unit)
	case o.Timeout < 0 || o.Timeout > MaxDelay:
		return fmt.Errorf("--trace-timeout is %v, but must be from 0 to %v", o.Timeout, MaxDelay)
	}
	return nil
}

// suit refuses an option that the format would ignore.
func (o Options) suit(f format) error {
	switch {
	case o.Timeout != 0 && f.name != "ping":
		return fmt.Errorf("--trace-timeout is for the output of Windows's ping, and this is from %s: leave it out", f.name)
	case f.unit == "":
		return nil
	case o.Column != "" || o.LossColumn != "":
		return fmt.Errorf("--trace-column and --trace-loss-column are for tables, and this is from %s: leave them out", f.name)
	case o.Unit != "" && unitOf(o.Unit) != unitOf(f.unit):
		return fmt.Errorf("%s writes delays in %s, not %s: leave out --trace-unit", f.name, f.unit, o.Unit)
	}
	return nil
}

// headLines is how far down a file its format must show.
const headLines = 1000

// source is a file, and the first of its lines that are not blank.
type source struct {
	data []byte
	head []string
}

func open(data []byte) (file source, err error) {
	if file.data, err = inflate(data); err != nil {
		return source{}, err
	}
	// JSON may be one line of any length, so only its start is looked at.
	start, _ := io.ReadAll(io.LimitReader(file.text(), jsonHeadBytes))
	if head := []string{strings.TrimSpace(string(start))}; isJSON(head) {
		file.head = head
		return file, nil
	}
	enough := errors.New("enough")
	err = file.eachLine(func(line string) error {
		if strings.TrimSpace(line) != "" {
			file.head = append(file.head, line)
		}
		if len(file.head) == headLines {
			return enough
		}
		return nil
	})
	if err != nil && !errors.Is(err, enough) {
		return source{}, err
	}
	if len(file.head) == 0 {
		return source{}, errors.New("the trace is empty")
	}
	return file, nil
}

// inflate undoes gzip, which irtt applies unless told otherwise.
func inflate(data []byte) ([]byte, error) {
	if !bytes.HasPrefix(data, []byte("\x1f\x8b")) {
		return data, nil
	}
	stream, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(stream, MaxBytes+1))
	}
	if err != nil {
		return nil, fmt.Errorf("the compressed trace is damaged: %w", err)
	}
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("the compressed trace holds more than the limit of %d MiB: cut it", MaxBytes/files.MiB)
	}
	return data, nil
}

func (f source) text() io.Reader { return files.Text(bytes.NewReader(f.data)) }

var terminalCode = regexp.MustCompile(`\x1b\[[\d;?]*[A-Za-z]`)

// eachLine drops the byte-order marks that joined files leave inside, and the
// colours of a recorded terminal.
func (f source) eachLine(visit func(line string) error) error {
	return files.EachLine(bytes.NewReader(f.data), func(line string) error {
		if strings.Contains(line, "\x1b") {
			line = terminalCode.ReplaceAllString(line, "")
		}
		return visit(strings.TrimLeft(line, "\ufeff"))
	})
}
