package sim

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Fault is a desync made on purpose: one bit flipped in one peer's state before
// one frame.
type Fault struct {
	Peer  int    `json:"peer"`
	Frame int    `json:"frame"`
	Field string `json:"field"`
	Bit   int    `json:"bit"`
}

// ParseFault reads "peer=2,frame=100,field=wram.data[0x1234],bit=0". The peer
// is 2 and the bit is 0 unless given.
func ParseFault(text string) (Fault, error) {
	f := Fault{Peer: 2, Frame: -1}
	for item := range strings.SplitSeq(strings.ToLower(text), ",") {
		key, value, _ := strings.Cut(item, "=")
		key, value = strings.TrimSpace(key), strings.TrimSpace(value)
		var err error
		switch key {
		case "peer":
			f.Peer, err = strconv.Atoi(value)
		case "frame":
			f.Frame, err = strconv.Atoi(value)
		case "bit":
			f.Bit, err = strconv.Atoi(value)
		case "field":
			f.Field = value
		default:
			return f, fmt.Errorf("%q is not peer=N, frame=N, field=PATH or bit=N", item)
		}
		if err != nil {
			return f, fmt.Errorf("%s must be a whole number, not %q", key, value)
		}
	}
	switch {
	case f.Peer < 1:
		return f, errors.New("peers are numbered from 1")
	case f.Frame < 0 || f.Field == "":
		return f, errors.New("a frame from 0 and a field are needed, as in frame=100,field=wram.data[0x1234]")
	}
	return f, nil
}

// String is the form that ParseFault reads.
func (f Fault) String() string {
	return fmt.Sprintf("peer=%d,frame=%d,field=%s,bit=%d", f.Peer, f.Frame, f.Field, f.Bit)
}

// Args is the command-line flag that injects the fault again.
func (f Fault) Args() []string { return []string{"--inject-desync", f.String()} }

// NewPeer makes the instance of a peer, numbered from 1, damaged by the fault if there is
// one and it names that peer.
func (g *Game) NewPeer(peer int, fault *Fault) (Instance, error) {
	instance, err := g.New(Options{})
	if err != nil || fault == nil || fault.Peer != peer {
		return instance, err
	}
	flip := func() error { return instance.FlipBit(fault.Field, fault.Bit) }
	// Flipping at once reports a wrong field before the match, not in it.
	if err = flip(); err == nil && fault.Frame != 0 {
		err = flip()
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("cannot inject the desync: %w", err), instance.Close())
	}
	return Watch(instance, func(frame int) error {
		if frame != fault.Frame {
			return nil
		}
		return flip()
	}), nil
}
