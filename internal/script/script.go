// Package script reads and plays the text that takes a game through its menus:
// presses in the bots' words, waits, and conditions. docs/guides/scripts.md has the language.
package script

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/internal/condition"
	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/pkg/bot"
)

const (
	maxBytes = 4 * files.MiB
	// MaxFrames is over four hours of play.
	MaxFrames = 1_000_000
	maxDepth  = 16
	// defaultWithin is how long a condition is waited for, unless the line says.
	defaultWithin = "60s"
)

// Script is a file that is well written.
type Script struct {
	path  string
	steps []*step
}

// step is one line, or a block from "repeat" to "end". It plays its presses or its
// body so many times or, if it has a condition, until that holds.
type step struct {
	line    int
	presses []press
	body    []*step
	times   int

	until  *condition.Condition
	within span
}

// press is one player's part of a line. Player 0 only lets time pass.
type press struct {
	player  int
	buttons bot.Step
	console uint16
	hold    span
}

// span is a length: from least to most, in frames or in thousandths of a second.
type span struct {
	least, most int
	timed       bool
}

var oneFrame = span{least: 1, most: 1}

// Read reads and checks a script's file.
func Read(path string) (*Script, error) {
	data, err := files.Read(path, maxBytes)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse is Read for a file's contents.
func Parse(path string, data []byte) (*Script, error) {
	whole := &step{}
	p := parser{open: []*step{whole}}
	err := files.EachLine(bytes.NewReader(data), p.readLine)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%s: %w", path, err)
	case len(p.open) > 1:
		return nil, fmt.Errorf(`%s: line %d: this repeat has no "end"`, path, p.open[len(p.open)-1].line)
	case whole.body == nil:
		return nil, fmt.Errorf(`%s has no steps: write lines such as "wait 600" and "p1 start 2"`, path)
	}
	return &Script{path, whole.body}, nil
}

type parser struct {
	line int
	open []*step // the script, and the blocks that have yet to end
}

var (
	comment     = regexp.MustCompile(`(#|//).*`)
	untilClause = regexp.MustCompile(`(?i)^(.*?) ?\buntil (.+?)(?: within (.+))?$`)
	pressSyntax = regexp.MustCompile(`^p(\d+):? (.+?)(?: ([\d.].*))?$`)
	spanSyntax  = regexp.MustCompile(`^(\d+(?:\.\d{1,3})?)(?: ?[-–] ?(\d+(?:\.\d{1,3})?))? ?(s|frames?)?$`)
	inputsLine  = regexp.MustCompile(`^[[:xdigit:]]{4}([ ,]+[[:xdigit:]]{4})*$`)
)

func (p *parser) readLine(line string) error {
	p.line++
	line = strings.Join(strings.Fields(comment.ReplaceAllString(line, "")), " ")
	block := p.open[len(p.open)-1]
	switch ends := strings.EqualFold(line, "end"); {
	case line == "":
		return nil
	case ends && len(p.open) == 1:
		return errors.New(`this "end" has no repeat`)
	case ends && !slices.ContainsFunc(block.body, func(s *step) bool { return s.until == nil }):
		return errors.New("a repeat needs a line that always takes time, such as a press or a wait")
	case ends:
		p.open = p.open[:len(p.open)-1]
		return nil
	}
	s := &step{line: p.line, times: 1}
	opens, err := s.parse(line)
	if block.body = append(block.body, s); opens {
		if p.open = append(p.open, s); len(p.open) > maxDepth+1 {
			return fmt.Errorf("repeats are nested more than %d deep", maxDepth)
		}
	}
	return err
}

// parse reports whether the line opens a block.
func (s *step) parse(line string) (opens bool, err error) {
	if word, claim, _ := strings.Cut(line, " "); strings.EqualFold(word, "expect") {
		return false, s.setCondition(claim)
	}
	if parts := untilClause.FindStringSubmatch(line); parts != nil {
		if s.within, err = parseSpan(cmp.Or(strings.ToLower(parts[3]), defaultWithin)); err == nil && s.within.least != s.within.most {
			err = errors.New("within takes one length, not a range")
		}
		if err = cmp.Or(err, s.setCondition(parts[2])); err != nil {
			return false, err
		}
		line = cmp.Or(parts[1], "wait")
	}
	line = strings.ToLower(line)
	if word, count, _ := strings.Cut(line, " "); word == "repeat" {
		return true, s.setTimes(strings.TrimSuffix(count, " times"))
	}
	for part := range strings.SplitSeq(line, ",") {
		one, err := parsePress(strings.TrimSpace(part), s.until != nil)
		if err != nil {
			return false, err
		}
		if one.player > 0 && slices.ContainsFunc(s.presses, func(other press) bool { return other.player == one.player }) {
			return false, fmt.Errorf("p%d is named twice: the parts of a line play at once, so join its buttons with +, or use two lines", one.player)
		}
		s.presses = append(s.presses, one)
	}
	return false, nil
}

func (s *step) setCondition(text string) error {
	c, err := condition.Parse(text)
	s.until = &c
	return err
}

func (s *step) setTimes(count string) (err error) {
	if s.until != nil && count == "" {
		return nil
	}
	if s.times, err = strconv.Atoi(count); err != nil || s.until != nil || s.times < 1 || s.times > MaxFrames {
		return fmt.Errorf(`write "repeat N", with N from 1 to %d, or "repeat until CONDITION within N"`, MaxFrames)
	}
	return nil
}

// parsePress takes a press without a length if a condition ends it.
func parsePress(text string, conditional bool) (p press, err error) {
	word, length, _ := strings.Cut(text, " ")
	parts := pressSyntax.FindStringSubmatch(text)
	switch {
	case text == "reset":
		return press{console: pad.Reset, hold: oneFrame}, nil
	case text == "power":
		return press{console: pad.Power, hold: oneFrame}, nil
	case word == "wait":
	case inputsLine.MatchString(text):
		return p, errors.New("this is a line of an inputs file, which --inputs plays")
	case parts == nil:
		return p, fmt.Errorf(`%.40q is no step: write one such as "wait 600", "p1 right+b 10" or "until wram[0x40]==3 within 900", and put # before a comment`, text)
	default:
		if p.player, _ = strconv.Atoi(parts[1]); p.player < 1 || p.player > pad.MaxPlayers {
			return p, fmt.Errorf("the players are p1 to p%d", pad.MaxPlayers)
		}
		if err := p.buttons.UnmarshalText([]byte(parts[2] + " 1")); err != nil {
			_, problem, _ := strings.Cut(err.Error(), `": `) // the bots' step is not what was typed
			return p, errors.New(problem)
		}
		if pressesOpposites(parts[2]) {
			return p, errors.New("a pad cannot press opposite directions at once")
		}
		length = parts[3]
	}
	switch {
	case conditional && length != "":
		return p, errors.New(`until ends this line, so leave out its length; to tap a button again and again, use "repeat until"`)
	case conditional:
		p.hold = oneFrame
	case length == "":
		return p, fmt.Errorf(`say for how many frames, as in "%s 2"`, text)
	default:
		p.hold, err = parseSpan(length)
	}
	return p, err
}

// pressesOpposites finds directions that the bots' words would release without a sign.
func pressesOpposites(buttons string) bool {
	pressed := strings.Split(strings.ReplaceAll(buttons, " ", ""), "+")
	return slices.ContainsFunc([][2]string{{"up", "down"}, {"left", "right"}, {"forward", "back"}}, func(axis [2]string) bool {
		return slices.Contains(pressed, axis[0]) && slices.Contains(pressed, axis[1])
	})
}

const thousandths = 1000

// parseSpan reads "10", "2-4" or "1.5s".
func parseSpan(text string) (s span, _ error) {
	parts := spanSyntax.FindStringSubmatch(text)
	if parts != nil {
		s.timed = parts[3] == "s"
		s.least, s.most = s.amount(parts[1]), s.amount(cmp.Or(parts[2], parts[1]))
	}
	if s.least < 1 || s.least > s.most {
		return s, fmt.Errorf("%.40q is not a length: give 1 to %d frames, a range such as 2-4, or seconds such as 1.5s", text, MaxFrames)
	}
	return s, nil
}

// amount is 0 for a number that is out of range.
func (s span) amount(number string) int {
	whole, fraction, _ := strings.Cut(number, ".")
	n, err := strconv.Atoi(whole)
	switch {
	case err != nil || n > MaxFrames || !s.timed && fraction != "":
		return 0
	case s.timed:
		part, _ := strconv.Atoi((fraction + "000")[:3])
		return n*thousandths + part
	}
	return n
}

// frames gives the span at a game's round frame rate.
func (s span) frames(fps int) (least, most int64) {
	convert := func(amount int) int64 {
		if !s.timed {
			return int64(amount)
		}
		return max((int64(amount)*int64(fps)+thousandths/2)/thousandths, 1)
	}
	return convert(s.least), convert(s.most)
}
