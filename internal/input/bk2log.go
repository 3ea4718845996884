package input

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/snesbench/snesbench/internal/pad"
)

// buttonNames is BizHawk's spelling, in the order of $4218.
var buttonNames = []string{"B", "Y", "Select", "Start", "Up", "Down", "Left", "Right", "A", "X", "L", "R"}

var (
	// A log that does not name its columns has each pad's in this order, with these marks.
	usualButtons = strings.Fields("Up Down Left Right Select Start Y B X A L R 0 1 2 3")
	usualFrame   = regexp.MustCompile(`^\|[.r][.P](\|[.U][.D][.L][.R][.s][.S][.Y][.B][.X][.A][.lL][.rR]([^|]{4})?)+\|?$`)

	padColumn   = regexp.MustCompile(`^P(\d+) (.+)$`)
	extraButton = regexp.MustCompile(`^(Extra ?)?\d$`)
	// An axis is a number and a comma. Every other column is one character.
	axisValue = regexp.MustCompile(`^ *-?\d+,`)
)

// bk2Column is what one column of a frame stands for.
type bk2Column struct {
	kind   columnKind
	player int
	bit    uint16
}

type columnKind int

const (
	columnIgnored columnKind = iota
	columnButton
	columnExtraButton
	columnExtraPad
	columnSubframe // set on every line of a frame but its last
	columnResetDelay
)

// bk2Frames follows a movie's input log.
type bk2Frames struct {
	*Recording
	omissions
	columns     []bk2Column
	unnamed     bool // the columns are taken to be the usual ones
	withinFrame bool
}

func (l *bk2Frames) readLine(line string) error {
	line = strings.TrimSpace(line)
	switch key, isKey := strings.CutPrefix(line, "LogKey:"); {
	case strings.HasPrefix(line, "|"):
		return l.readFrame(line)
	case isKey:
		return l.readKey(key)
	case strings.HasPrefix(line, "P1 "): // gym-retro leaves out the key's beginning
		return l.readKey("Reset|Power|" + line)
	}
	return nil
}

func (l *bk2Frames) readKey(key string) error {
	l.columns, l.Players = nil, max(l.Players, pad.MinPlayers)
	hasPad := false
	for _, name := range strings.FieldsFunc(key, func(c rune) bool { return c == '|' || c == '#' }) {
		column := l.columnNamed(strings.TrimSpace(name))
		l.columns = append(l.columns, column)
		l.Players = max(l.Players, column.player+1)
		hasPad = hasPad || column.bit&pad.Buttons != 0
	}
	if l.columns != nil && !hasPad {
		return l.errNoPad()
	}
	return nil
}

func (l *bk2Frames) columnNamed(name string) bk2Column {
	switch name {
	case "Reset":
		return bk2Column{kind: columnButton, bit: pad.Reset}
	case "Power":
		return bk2Column{kind: columnButton, bit: pad.Power}
	case "Subframe":
		return bk2Column{kind: columnSubframe}
	case "Reset Instruction":
		return bk2Column{kind: columnResetDelay}
	}
	parts := padColumn.FindStringSubmatch(name)
	if parts == nil {
		l.addDevice(name)
		return bk2Column{}
	}
	number, _ := strconv.Atoi(parts[1]) // one too large is no player's
	player, position := number-1, slices.Index(buttonNames, parts[2])
	switch {
	case position >= 0 && player >= 0 && player < pad.MaxPlayers:
		return bk2Column{kind: columnButton, player: player, bit: pad.B >> position}
	case position >= 0:
		return bk2Column{kind: columnExtraPad}
	case extraButton.MatchString(parts[2]):
		return bk2Column{kind: columnExtraButton}
	}
	device, _, _ := strings.Cut(parts[2], " ")
	l.addDevice("P" + parts[1] + " " + device)
	return bk2Column{}
}

// usualKey names the columns of a frame that usualFrame matches.
func usualKey(frame string) string {
	key := "Reset|Power"
	for i, marks := range strings.Split(strings.Trim(frame, "|"), "|")[1:] {
		for _, button := range usualButtons[:utf8.RuneCountInString(marks)] {
			key += fmt.Sprintf("|P%d %s", i+1, button)
		}
	}
	return key
}

func (l *bk2Frames) readFrame(line string) error {
	// No console takes more pads than two multitaps hold.
	const longestUsualFrame = len("|..|") + pad.MaxPlayers*len("................|")
	l.unnamed = l.unnamed || l.columns == nil
	if l.unnamed && (len(line) > longestUsualFrame || !usualFrame.MatchString(line)) {
		return errors.New("no LogKey names the columns, and they are not those of ordinary pads: save the movie again from BizHawk")
	}
	if l.columns == nil {
		if err := l.readKey(usualKey(line)); err != nil {
			return err
		}
	}
	var frame pad.Row
	count, goesOn, delayed := 0, false, false
	for pressed := range bk2Marks(line) {
		if count++; !pressed || count > len(l.columns) {
			continue
		}
		switch column := l.columns[count-1]; column.kind {
		case columnButton:
			frame[column.player] |= column.bit
		case columnExtraButton:
			l.extraButtons++
		case columnExtraPad:
			l.extraPads++
		case columnSubframe:
			goesOn = true
		case columnResetDelay:
			delayed = true
		case columnIgnored:
		}
	}
	if count != len(l.columns) {
		return fmt.Errorf("the frame has %d columns, and LogKey names %d", count, len(l.columns))
	}
	within := l.withinFrame
	l.withinFrame = goesOn
	if frame[0]&pad.Console != 0 && (within || delayed) {
		l.delayedResets++
	}
	if within {
		l.subframes++
		l.Frames[l.Len()-1][0] |= frame[0] & pad.Console
		return nil
	}
	return l.Add(frame[:l.Players])
}

// bk2Marks yields whether each column of a frame is pressed, or its axis moved.
func bk2Marks(line string) func(yield func(pressed bool) bool) {
	return func(yield func(bool) bool) {
		for group := range strings.SplitSeq(line, "|") {
			for strings.Contains(group, ",") {
				value := axisValue.FindString(group)
				if value == "" {
					break
				}
				if group = group[len(value):]; !yield(strings.Trim(value, " -0,") != "") {
					return
				}
			}
			for _, mark := range group {
				if !yield(mark != '.') {
					return
				}
			}
		}
	}
}
