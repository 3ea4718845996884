package spec

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/bot"
	"github.com/snesbench/snesbench/pkg/impair"
)

// count completes the row of a whole number on which two peers must agree.
func count(row Row, field func(*Spec) *int) Row {
	row.shared = true
	row.get = func(s *Spec) string { return strconv.Itoa(*field(s)) }
	row.set = func(s *Spec, value string) (err error) {
		*field(s), err = parseCount(value)
		return err
	}
	return row
}

func toggle(row Row, field func(*Spec) *bool) Row {
	row.Form = Switch
	row.get = func(s *Spec) string { return strconv.FormatBool(*field(s)) }
	row.set = func(s *Spec, value string) (err error) {
		*field(s), err = asSwitch(nil, value)
		return err
	}
	return row
}

// RepeatSeparator stands between the values of a Repeated setting where one text must hold them all.
const RepeatSeparator = ";"

// repeated is the get of a Repeated row.
func repeated(values func(*Spec) []string) func(*Spec) string {
	return func(s *Spec) string { return strings.Join(values(s), RepeatSeparator) }
}

// ofComputer is the row of a parameter of the cost model.
func ofComputer(name, usage string) Row {
	return Row{
		Name: name, Usage: usage + eachPeer,
		get: eachGet(func(s *Spec, i int) string { return valueOf(s.Computer(i+1), keyName(name)) }),
		set: eachSet(func(s *Spec, i int, value string) error {
			if i < pad.MinPlayers {
				return s.Profile.Set(fmt.Sprintf("peer%d.%s", i+1, keyName(name)), value)
			}
			own := impair.Profile{Peer2: s.Computer(i + 1)}
			err := own.Set("peer2."+keyName(name), value)
			s.setComputer(i+1, own.Peer2)
			return err
		}),
	}
}

func setSeed(s *Spec, value string) (err error) {
	if s.Seed, err = strconv.ParseUint(Unpadded(value), 0, 64); err != nil {
		return fmt.Errorf("%q is not a whole number from 0 up", value)
	}
	return nil
}

func setProtocol(s *Spec, value string) error {
	s.Protocol = strings.ToLower(value)
	return checkProtocol(s.Protocol)
}

func setTimeout(s *Spec, value string) error {
	var timeout impair.Duration
	if err := timeout.UnmarshalText([]byte(value)); err != nil {
		return err
	}
	if timeout <= 0 {
		return errors.New("the time-out must be above 0")
	}
	s.Timeout = timeout
	return nil
}

func setBot(s *Spec, i int, value string) (err error) {
	s.Inputs = nil
	s.Bots[i], err = bot.Load(value)
	return err
}

func getFault(s *Spec) string {
	if s.Fault == nil {
		return ""
	}
	return s.Fault.String()
}

func setFault(s *Spec, value string) error {
	fault, err := sim.ParseFault(value)
	s.Fault = &fault
	return err
}
