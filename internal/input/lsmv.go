package input

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"strings"

	"github.com/snesbench/snesbench/pkg/clock"
)

const lsmvInput = "input"

// readLSMV reads an lsnes movie in its zip form.
func readLSMV(members archive) (*Recording, error) {
	var failure error
	value := func(name string) (first string) {
		failure = cmp.Or(failure, members.eachLine(name, func(line string) error {
			first = cmp.Or(first, strings.TrimSpace(line))
			return nil
		}))
		return first
	}
	r := &Recording{sha256: value("rom.sha256")}
	gameType := value("gametype")
	ports := [2]string{cmp.Or(value("port1"), "gamepad"), cmp.Or(value("port2"), "none")}
	switch {
	case failure != nil:
		return nil, failure
	case gameType == "snes_ntsc":
		r.region = new(clock.NTSC)
	case gameType == "snes_pal":
		r.region = new(clock.PAL)
	case gameType == "":
		return nil, errors.New("the movie has no gametype that names its console")
	default:
		return nil, otherConsole(gameType)
	}
	if members["savestate.anchor"] != nil {
		return nil, errSavestate
	}
	if members["moviesram.srm"] != nil {
		r.Warnings = append(r.Warnings, saveRAMWarning)
	}
	log := lsmvLog{Recording: r}
	for player, device := range ports {
		switch device {
		case "gamepad", "gamepad16":
			log.players = append(log.players, player)
		case "none":
		default:
			return nil, otherDevice(device)
		}
	}
	if err := members.eachLine(lsmvInput, log.readLine); err != nil {
		return nil, err
	}
	log.warn()
	return r, nil
}

// lsmvLog follows the input member, and counts what cannot be played.
type lsmvLog struct {
	*Recording
	players []int // for each field after the first

	subframes, delayedResets, extraButtons int
}

func (l *lsmvLog) readLine(line string) error {
	if strings.TrimSpace(line) == "" {
		return nil
	}
	if !lsmvPressed(line[0]) {
		l.subframes++
		return nil
	}
	var frame [2]uint16
	system, pads, _ := strings.Cut(line, "|")
	if len(system) > 1 && lsmvPressed(system[1]) {
		frame[0] = Reset
		if strings.Trim(system[2:], "0 \t") != "" {
			l.delayedResets++
		}
	}
	for _, player := range l.players {
		var marks string
		marks, pads, _ = strings.Cut(pads, "|")
		var word uint16
		for i := range min(len(marks), bits.Len16(buttonB)) {
			if lsmvPressed(marks[i]) {
				word |= buttonB >> i
			}
		}
		if word&^padButtons != 0 {
			l.extraButtons++
		}
		frame[player] |= word & padButtons
	}
	return l.add(frame)
}

func lsmvPressed(mark byte) bool { return mark != '.' && mark != ' ' && mark != '\t' && mark != '|' }

func (l *lsmvLog) warn() {
	report := func(count int, format string) {
		if count > 0 {
			l.Warnings = append(l.Warnings, fmt.Sprintf(format, count))
		}
	}
	report(l.subframes, "the movie has sub-frame input, and the pads here change once a frame: lines left out: %d")
	report(l.delayedResets, "the movie resets within a frame, and here a reset comes at the frame's start: resets moved: %d")
	report(l.extraButtons, "the movie presses buttons that an ordinary pad lacks: presses left out: %d")
}
