package netcode

import (
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/snesbench/snesbench/internal/program"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// Identity is what a netcode calls itself.
type Identity struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
}

func (i Identity) String() string { return strings.TrimSpace(i.Name + " " + i.Version) }

// Command starts a netcode.
type Command struct {
	// Dir is the folder that Line runs in, or empty for ours.
	Line, Dir string
	Timeout   time.Duration
}

// Config is the command as package program takes it.
func (c Command) Config() program.Config {
	return program.Config{Role: program.Netcode, Command: c.Line, Dir: c.Dir, Timeout: c.Timeout}
}

// Identify starts a copy only to learn what it is.
func (c Command) Identify() (Identity, error) {
	child, err := c.Start()
	if err != nil {
		return Identity{}, err
	}
	return child.Identity(), child.Close()
}

// Start starts a copy, which the caller closes.
func (c Command) Start() (*Child, error) {
	process, err := program.Start(c.Config())
	if err != nil {
		return nil, err
	}
	return &Child{process: process}, nil
}

// Child is a Netcode in another process.
type Child struct {
	process *program.Process
	line    []byte
	answer  Answer
	slots   int
}

// Identity is what the program declared.
func (c *Child) Identity() Identity { return Identity{c.process.Hello.Name, c.process.Hello.Version} }

// Close ends the program.
func (c *Child) Close() error { return c.process.Close() }

func (c *Child) sendf(format string, args ...any) {
	c.line = fmt.Appendf(c.line[:0], format, args...)
	c.process.SendLine(c.line)
}

// Start implements Netcode.
func (c *Child) Start(t Terms) (int, *Answer, error) {
	c.sendf("peer %d\nframes %d\nrate %d %d", t.Peer, t.Frames, t.Rate.Ticks, t.Rate.Seconds)
	c.sendf("prediction-limit %d\nchecksum-interval %d\ntimeout %d", t.PredictionLimit, t.ChecksumInterval, t.Timeout)
	c.sendf("never-predict %04x\nskew %d\nseed %d", t.NeverPredict, t.SkewPPM, t.Seed)
	for i, opening := range t.Openings {
		c.line = fmt.Appendf(c.line[:0], "delay %d %d", i+1, t.Delays[i])
		for _, input := range opening {
			c.line = fmt.Appendf(c.line, " %04x", input)
		}
		c.process.SendLine(c.line)
	}
	c.sendf("start %d", int64(t.Start))
	answer, err := c.receive(verbs)
	return c.slots, answer, err
}

// Packet implements Netcode.
func (c *Child) Packet(now clock.Time, data []byte) (*Answer, error) {
	c.line = strconv.AppendInt(append(c.line[:0], "packet "...), int64(now), 10)
	c.line = hex.AppendEncode(append(c.line, ' '), data)
	c.process.SendLine(c.line)
	return c.receive(verbs[1:])
}

// Wake implements Netcode.
func (c *Child) Wake(call *Call) (*Answer, error) {
	for _, sum := range call.Checksums {
		c.sendf("hash %016x", sum)
	}
	for _, input := range call.Inputs {
		c.sendf("input %04x", input)
	}
	if call.Tick {
		c.sendf("tick %d", int64(call.Now))
	} else {
		c.sendf("alarm %d", int64(call.Now))
	}
	return c.receive(verbs[1:])
}

// verbs begin the lines of an answer. The first is for the start alone.
var verbs = []string{"slots", "send", "save", "load", "step", "hash", "confirmed", "done", "quit", "next"}

var slotOperations = map[string]rollback.OpKind{"save": rollback.OpSave, "load": rollback.OpLoad, "hash": rollback.OpChecksum}

func (c *Child) receive(verbs []string) (*Answer, error) {
	a := &c.answer
	*a = Answer{Packets: a.Packets[:0], Ops: a.Ops[:0], Confirmed: a.Confirmed}
	const maxLines = maxOperations + maxPackets
	for range maxLines {
		line, err := c.process.Receive(verbs...)
		if err == nil {
			err = c.take(line)
		}
		if err != nil || line.Verb == "next" {
			return a, err
		}
	}
	return nil, c.process.Fail(`answered with over %d lines, and no "next"`, maxLines)
}

func (c *Child) take(line program.Line) (err error) {
	a, form, ok := &c.answer, "", true
	switch line.Verb {
	case "send":
		data, err := c.process.Data(line.Text, MaxPacketSize, nil)
		a.Packets = append(a.Packets, data)
		return err
	case "step":
		op := rollback.Op{Kind: rollback.OpAdvance}
		op.Inputs, ok = parseInputs(line.Words())
		a.Ops, form = append(a.Ops, op), "step INPUT INPUT, each of four hex digits"
	case "confirmed":
		a.Confirmed, ok = parseCount(line.Text)
		form = "confirmed FRAMES"
	case "slots":
		c.slots, ok = parseCount(line.Text)
		form = "slots COUNT"
	case "done":
		a.State = Done
	case "quit":
		const maxReasonBytes = 200
		a.State, a.Reason = GaveUp, program.Printable(line.Text[:min(len(line.Text), maxReasonBytes)])
	case "next":
		a.Tick, a.Alarm, ok = parseWakes(line.Words())
		form = "next TICK ALARM, each a time in nanoseconds or never"
	default:
		op := rollback.Op{Kind: slotOperations[line.Verb]}
		op.Slot, ok = parseCount(line.Text)
		a.Ops, form = append(a.Ops, op), line.Verb+" SLOT"
	}
	if !ok {
		return c.process.Nonsense(line, form)
	}
	return nil
}

func parseCount(word string) (int, bool) {
	count, err := strconv.ParseUint(word, 10, 31)
	return int(count), err == nil
}

func parseInputs(words []string) (inputs [2]uint16, ok bool) {
	if len(words) != len(inputs) {
		return inputs, false
	}
	for i, word := range words {
		input, err := strconv.ParseUint(word, 16, 16)
		if inputs[i] = uint16(input); err != nil {
			return inputs, false
		}
	}
	return inputs, true
}

func parseWakes(words []string) (tick, alarm clock.Time, ok bool) {
	times := [2]clock.Time{clock.Never, clock.Never}
	if len(words) == 0 || len(words) > len(times) {
		return 0, 0, false
	}
	for i, word := range words {
		if at, err := strconv.ParseUint(word, 10, 62); err == nil {
			times[i] = clock.Time(at)
		} else if word != "never" {
			return 0, 0, false
		}
	}
	return times[0], times[1], true
}
