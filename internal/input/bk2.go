package input

import (
	"cmp"
	"crypto/sha1"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/pkg/clock"
)

const (
	bk2Header = "header.txt"
	bk2Log    = "input log.txt"
)

// buttonNames is BizHawk's spelling, in the order of $4218.
var buttonNames = []string{"B", "Y", "Select", "Start", "Up", "Down", "Left", "Right", "A", "X", "L", "R"}

// bk2Column is where one character of a line goes.
type bk2Column struct {
	player int
	bit    uint16
}

// readBK2 reads a BizHawk movie.
func readBK2(members archive) (*Recording, error) {
	r := new(Recording)
	if err := r.readBK2Header(members); err != nil {
		return nil, err
	}
	var columns []bk2Column
	err := members.eachLine(bk2Log, func(line string) (err error) {
		if key, ok := strings.CutPrefix(line, "LogKey:"); ok {
			columns, err = parseLogKey(key)
			return err
		}
		if !strings.HasPrefix(line, "|") {
			return nil
		}
		if columns == nil {
			return errors.New("a frame comes before the LogKey line that names its columns")
		}
		var frame [2]uint16
		count := 0
		for _, mark := range strings.TrimSpace(line) {
			if mark == '|' {
				continue
			}
			if count < len(columns) && mark != '.' {
				frame[columns[count].player] |= columns[count].bit
			}
			count++
		}
		if count != len(columns) {
			return fmt.Errorf("the frame has %d columns, and LogKey names %d", count, len(columns))
		}
		return r.add(frame)
	})
	return r, err
}

func (r *Recording) readBK2Header(members archive) error {
	var platform, hash string
	var savestate, saveRAM, gameBoy bool
	err := members.eachLine(bk2Header, func(line string) error {
		key, value, _ := strings.Cut(strings.TrimSpace(line), " ")
		value = strings.TrimSpace(value)
		set := strings.EqualFold(value, "true") || value == "1"
		switch strings.ToLower(key) {
		case "platform":
			platform = value
		case "sha1", "sha256":
			hash = cmp.Or(hash, strings.TrimPrefix(value, "SHA1:"))
		case "startsfromsavestate":
			savestate = set
		case "startsfromsaveram":
			saveRAM = set
		case "issgbmode":
			gameBoy = set
		case "boardname":
			gameBoy = gameBoy || value == "SGB"
		case "pal":
			if set {
				r.region = new(clock.PAL)
			}
		}
		return nil
	})
	switch {
	case err != nil:
		return err
	case platform == "":
		return errors.New("the movie has no Header.txt that names its Platform")
	case !strings.EqualFold(platform, "SNES"):
		return otherConsole(platform)
	case gameBoy:
		return otherConsole("Super Game Boy")
	case savestate:
		return errSavestate
	case saveRAM:
		r.Warnings = append(r.Warnings, saveRAMWarning)
	}
	// Old versions put an MD5 under SHA1, which cannot be compared.
	switch len(hash) {
	case 2 * sha1.Size:
		r.sha1 = hash
	case 2 * sha256.Size:
		r.sha256 = hash
	}
	return nil
}

func parseLogKey(key string) ([]bk2Column, error) {
	var columns []bk2Column
	for _, name := range strings.FieldsFunc(strings.TrimSpace(key), func(c rune) bool { return c == '|' || c == '#' }) {
		pad, button, _ := strings.Cut(name, " ")
		player, position := slices.Index([]string{"P1", "P2"}, pad), slices.Index(buttonNames, button)
		switch {
		case name == "Reset":
			columns = append(columns, bk2Column{0, Reset})
		case name == "Power":
			columns = append(columns, bk2Column{0, Power})
		case name == "Subframe" || name == "Reset Instruction":
			return nil, errors.New("the movie has sub-frame input, and the pads here change once a frame")
		case player >= 0 && position >= 0:
			columns = append(columns, bk2Column{player, buttonB >> position})
		default:
			return nil, otherDevice("it has a column " + name)
		}
	}
	return columns, nil
}
