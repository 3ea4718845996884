// Package adapter puts a rollback.Peer behind the netcode role of docs/reference/protocol.md.
package adapter

import (
	"bufio"
	"cmp"
	"encoding/hex"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

type adapter struct {
	out *bufio.Writer
	err error

	settings rollback.Settings
	options  rollback.Options
	delays   [2]int
	openings [2][]uint16

	peer   *rollback.Peer
	tick   clock.Time
	inputs []uint16 // that the peer has yet to read
	sums   []uint64
}

// Serve answers the lab until its input ends.
func Serve(in io.Reader, out io.Writer) error {
	a := &adapter{out: bufio.NewWriter(out)}
	lines := bufio.NewScanner(in)
	for a.err == nil && lines.Scan() {
		if words := strings.Fields(lines.Text()); len(words) > 1 {
			a.take(words[0], words[1:])
		}
		a.check(a.out.Flush())
	}
	return cmp.Or(a.err, lines.Err())
}

func (a *adapter) check(err error) { a.err = cmp.Or(a.err, err) }

func (a *adapter) number(word string) int64 {
	n, err := strconv.ParseInt(word, 10, 64)
	a.check(err)
	return n
}

func (a *adapter) hex(word string) uint64 {
	n, err := strconv.ParseUint(word, 16, 64)
	a.check(err)
	return n
}

func (a *adapter) take(verb string, words []string) {
	switch verb {
	case "hello":
		fmt.Fprintf(a.out, "hello 1 netcode\nname snesbench engine\nversion %d\nready\n", rollback.WireVersion)
	case "start":
		a.start(clock.Time(a.number(words[0])))
	case "input":
		a.inputs = append(a.inputs, uint16(a.hex(words[0])))
	case "hash":
		a.sums = append(a.sums, a.hex(words[0]))
	case "tick", "alarm":
		a.wake(clock.Time(a.number(words[0])))
	case "packet":
		data, err := hex.DecodeString(words[1])
		a.check(err)
		a.peer.Receive(clock.Time(a.number(words[0])), data)
		a.finish()
	default:
		a.takeTerm(verb, words)
	}
}

func (a *adapter) takeTerm(verb string, words []string) {
	switch verb {
	case "peer":
		a.options.Player = int(a.number(words[0]))
	case "frames":
		a.settings.Frames = int(a.number(words[0]))
	case "rate":
		a.settings.Rate = clock.Rate{Ticks: a.number(words[0]), Seconds: a.number(words[1])}
	case "prediction-limit":
		a.settings.PredictionLimit = int(a.number(words[0]))
	case "checksum-interval":
		a.settings.ChecksumInterval = int(a.number(words[0]))
	case "timeout":
		a.settings.Timeout = time.Duration(a.number(words[0]))
	case "never-predict":
		a.settings.NeverPredict = uint16(a.hex(words[0]))
	case "skew":
		a.options.SkewPPM = a.number(words[0])
	case "delay":
		seat := a.number(words[0]) - 1
		a.delays[seat] = int(a.number(words[1]))
		for _, word := range words[2:] {
			a.openings[seat] = append(a.openings[seat], uint16(a.hex(word)))
		}
	}
}

func (a *adapter) start(at clock.Time) {
	seat := a.options.Player - 1
	a.inputs, a.options.Start, a.options.Delay.Frames = a.openings[seat], at, a.delays[seat]
	a.options.Source = rollback.SourceFunc(func(int) (input uint16) {
		input, a.inputs = a.inputs[0], a.inputs[1:]
		return input
	})
	if a.peer, a.err = rollback.NewPeer(a.settings, a.options); a.err != nil {
		return
	}
	a.peer.Opening()
	a.peer.Open(a.openings[1-seat])
	a.tick = a.peer.NextWake()
	fmt.Fprintln(a.out, "slots", a.settings.Slots())
	a.finish()
}

func (a *adapter) wake(now clock.Time) {
	step, err := a.peer.Tick(now, a.sums)
	a.check(err)
	a.sums, a.tick = a.sums[:0], a.peer.NextWake()
	for _, packet := range step.Packets {
		fmt.Fprintf(a.out, "send %x\n", packet)
	}
	for _, op := range step.Ops {
		switch op.Kind {
		case rollback.OpSave:
			fmt.Fprintln(a.out, "save", op.Slot)
		case rollback.OpLoad:
			fmt.Fprintln(a.out, "load", op.Slot)
		case rollback.OpChecksum:
			fmt.Fprintln(a.out, "hash", op.Slot)
		case rollback.OpAdvance:
			fmt.Fprintf(a.out, "step %04x %04x\n", op.Inputs[0], op.Inputs[1])
		}
	}
	fmt.Fprintln(a.out, "confirmed", a.peer.Status().Confirmed)
	a.finish()
}

// finish ends an answer. Without prediction, a packet can make a frame due before the next tick.
func (a *adapter) finish() {
	// The lab keeps the same time-out, and has the better words for it.
	if status := a.peer.Status(); status.Outcome == telemetry.Completed {
		fmt.Fprintln(a.out, "done")
	} else if status.Outcome == telemetry.Desync {
		fmt.Fprintln(a.out, "quit", status.Reason)
	}
	alarm := clock.Never
	if wake := a.peer.NextWake(); wake < a.tick {
		alarm = wake
	}
	fmt.Fprintln(a.out, "next", when(a.tick), when(alarm))
}

func when(t clock.Time) string {
	if t == clock.Never {
		return "never"
	}
	return strconv.FormatInt(int64(t), 10)
}
