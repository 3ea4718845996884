package impair

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
)

// Capacity is a recording of when a link could deliver, as Mahimahi replays one.
// A packet queues for its opportunity, and then meets the path's delay.
type Capacity struct {
	// From1 carries what peer 1 sends. Without From2 it serves each direction apart.
	From1 *Deliveries `json:"from1" toml:"from1"`
	From2 *Deliveries `json:"from2,omitempty" toml:"from2,omitempty"`
}

// Deliveries are one direction's opportunities. Each carries 1,500 bytes: several
// small packets, or a part of one. What no packet waits for is wasted. They loop
// at the last one.
type Deliveries struct {
	// Source is the name of the file.
	Source string `json:"source,omitempty" toml:"source,omitempty"`
	// AtMS holds rising times in milliseconds, and Counts how many opportunities each has.
	AtMS   []int32 `json:"at_ms" toml:"at_ms"`
	Counts []int32 `json:"counts" toml:"counts"`
}

const (
	mtuBytes = 1500
	// tunnelBytes come before each packet in Mahimahi, which allows for them once in an opportunity.
	tunnelBytes      = 4
	opportunityBytes = mtuBytes + tunnelBytes

	maxDeliveryTimes = 10_000_000
	maxDeliveryMS    = int32(24 * time.Hour / time.Millisecond)
	maxDeliveryCount = 100_000 // in a millisecond: over a terabit a second
)

// Of returns the deliveries of what peer from, 1 or 2, sends: nil if c is.
func (c *Capacity) Of(from int) *Deliveries {
	switch {
	case c == nil:
		return nil
	case from == 2 && c.From2 != nil:
		return c.From2
	}
	return c.From1
}

func (c *Capacity) validate() error {
	switch {
	case c == nil:
		return nil
	case c.From1 == nil:
		return errors.New("capacity needs from1")
	}
	if err := either("from", c.Of(1).validate(), c.Of(2).validate()); err != nil {
		return fmt.Errorf("capacity: %w", err)
	}
	return nil
}

func (d *Deliveries) validate() error {
	if err := cmp.Or(
		within("the length of at_ms", len(d.AtMS), 1, maxDeliveryTimes),
		forbid(len(d.Counts) != len(d.AtMS), "counts must be as long as at_ms"),
	); err != nil {
		return err
	}
	before := int32(-1)
	for i, at := range d.AtMS {
		if at <= before || d.Counts[i] < 1 || d.Counts[i] > maxDeliveryCount {
			return fmt.Errorf("entry %d: at_ms must rise from 0, and counts be from 1 to %d", i+1, maxDeliveryCount)
		}
		before = at
	}
	return within("the last of at_ms", before, 1, maxDeliveryMS)
}

func (d *Deliveries) time(index int) time.Duration {
	return time.Duration(d.AtMS[index]) * time.Millisecond
}

// Loop is how long the recording lasts.
func (d *Deliveries) Loop() time.Duration {
	if d == nil || len(d.AtMS) == 0 {
		return 0
	}
	return d.time(len(d.AtMS) - 1)
}

// MeanRate is the rate of a link that uses every opportunity.
func (d *Deliveries) MeanRate() BitRate {
	var count int64
	for _, n := range d.Counts {
		count += int64(n)
	}
	const bitsEachSecond = 8 * mtuBytes * int64(time.Second/time.Millisecond) // of one opportunity a millisecond
	length := max(1, d.Loop().Milliseconds())
	return BitRate(count/length*bitsEachSecond + count%length*bitsEachSecond/length)
}

// LongestGap is the longest time without an opportunity.
func (d *Deliveries) LongestGap() (longest time.Duration) {
	var before time.Duration
	for i := range d.AtMS {
		longest, before = max(longest, d.time(i)-before), d.time(i)
	}
	return longest
}

// firstGap is how long after an offset a gap of at least that length first begins.
func (d *Deliveries) firstGap(length, offset time.Duration) (start time.Duration, found bool) {
	queue := newBottleneck(d, offset)
	for range len(d.AtMS) + 1 {
		end := time.Duration(queue.due())
		if end-start >= length {
			return start, true
		}
		start = end
		queue.advance()
	}
	return 0, false
}

// bottleneck queues one direction's packets for its deliveries, if it has any.
type bottleneck struct {
	deliveries *Deliveries
	offset     time.Duration
	// The opportunities in use are those at index, in the loop that began at
	// loopStart on the link's clock. They have room for so many more bytes.
	loopStart clock.Time
	index     int
	room      int64
}

func newBottleneck(deliveries *Deliveries, offset time.Duration) bottleneck {
	b := bottleneck{deliveries: deliveries, offset: offset}
	if deliveries != nil {
		b.seek(0)
	}
	return b
}

// departure is when the last byte of a packet that is sent now leaves.
func (b *bottleneck) departure(now clock.Time, bytes int64) clock.Time {
	if b.due() <= now {
		b.seek(now)
	}
	for bytes += tunnelBytes; bytes > b.room; b.advance() {
		bytes -= b.room
	}
	b.room -= bytes
	return b.due()
}

func (b *bottleneck) due() clock.Time { return b.loopStart.Add(b.deliveries.time(b.index)) }

// seek goes to the first opportunity after now. As in Mahimahi, one at this very instant has gone.
func (b *bottleneck) seek(now clock.Time) {
	into := (time.Duration(max(0, now)) + b.offset) % b.deliveries.Loop()
	b.loopStart = max(0, now).Add(-into)
	index, _ := slices.BinarySearch(b.deliveries.AtMS, int32(into.Milliseconds())+1)
	b.open(index)
}

func (b *bottleneck) advance() {
	if b.index+1 < len(b.deliveries.AtMS) {
		b.open(b.index + 1)
		return
	}
	b.loopStart = b.loopStart.Add(b.deliveries.Loop())
	b.open(0)
}

func (b *bottleneck) open(index int) {
	b.index, b.room = index, int64(b.deliveries.Counts[index])*opportunityBytes
}
