package impair

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"unicode"

	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/pkg/impair/internal/decimal"
)

const maxDeliveryBytes = 1024 * files.MiB

var errDeliveryBytes = fmt.Errorf("the file is over the limit of %d MiB: cut it", maxDeliveryBytes/files.MiB)

// ReadDeliveries is ParseDeliveries on a file.
func ReadDeliveries(path string) (*Deliveries, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size() > maxDeliveryBytes {
		return nil, fmt.Errorf("%s: %w", path, errDeliveryBytes)
	}
	d, err := ParseDeliveries(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	d.Source = filepath.Base(path)
	return d, nil
}

// ParseDeliveries reads a Mahimahi trace: a line for each opportunity, with its
// time in whole milliseconds from the start. Its memory grows with the number of
// distinct times, not of lines.
func ParseDeliveries(text io.Reader) (*Deliveries, error) {
	var d Deliveries
	limited := &io.LimitedReader{R: text, N: maxDeliveryBytes + 1}
	err := files.EachLine(limited, d.readLine)
	switch {
	case limited.N == 0:
		return nil, errDeliveryBytes
	case err != nil:
		return nil, err
	case len(d.AtMS) == 0:
		return nil, errors.New("no delivery times: " + mahimahiForm)
	case d.Loop() == 0:
		return nil, errors.New("every delivery is at 0 ms, but the last one must be later, since the trace loops there")
	}
	return &d, nil
}

const mahimahiForm = "a Mahimahi trace has one time a line, in whole milliseconds, and a recording of delays goes to --trace"

var (
	// otherUnit finds a heading such as time_us or "time (s)".
	otherUnit = regexp.MustCompile(`(?i)[(\[_](s|secs?|seconds|[uµμn]s|microseconds|nanoseconds)[)\]]?$|^(micro|nano)?seconds$`)
	thousands = regexp.MustCompile(`^[1-9]\d{0,2}([.,]\d{3})+$`)
)

func (d *Deliveries) readLine(line string) error {
	cell, _, _ := strings.Cut(line, "#")
	cell = strings.TrimFunc(cell, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;|\"'\ufeff\x1a", r) })
	if cell == "" {
		return nil
	}
	at, err := strconv.ParseInt(cell, 10, 64)
	if err == nil {
		return d.add(at)
	}
	const billion = 1_000_000_000
	scaled, isNumber := decimal.Scaled(strings.Replace(cell, ",", ".", 1), billion)
	switch {
	case thousands.MatchString(cell):
		return fmt.Errorf("%q may have a decimal point or a separator of thousands: write whole milliseconds in digits alone", cell)
	case isNumber && scaled%billion == 0:
		return d.add(scaled / billion)
	case len(d.AtMS) > 0 || isNumber || !strings.ContainsFunc(cell, unicode.IsLetter):
		return fmt.Errorf("%.40q is not a delivery time: %s", cell, mahimahiForm)
	case otherUnit.MatchString(cell):
		return fmt.Errorf("the heading %.40q names another unit: convert the times to whole milliseconds", cell)
	}
	return nil // a title
}

func (d *Deliveries) add(at int64) error {
	last := len(d.AtMS) - 1
	switch {
	case at < 0 || at > int64(maxDeliveryMS):
		return fmt.Errorf("%d ms is outside the limit of 24 hours: count milliseconds from the start of the recording", at)
	case last >= 0 && int32(at) < d.AtMS[last]:
		return fmt.Errorf("%d comes after %d, but delivery times never fall: %s", at, d.AtMS[last], mahimahiForm)
	case last >= 0 && int32(at) == d.AtMS[last]:
		if d.Counts[last]++; d.Counts[last] > maxDeliveryCount {
			return fmt.Errorf("the deliveries at %d ms are over the limit of %d: is the unit right?", at, maxDeliveryCount)
		}
	case len(d.AtMS) == maxDeliveryTimes:
		return fmt.Errorf("the trace is over the limit of %d distinct times: cut it", maxDeliveryTimes)
	default:
		d.AtMS, d.Counts = append(d.AtMS, int32(at)), append(d.Counts, 1)
	}
	return nil
}
