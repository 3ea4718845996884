package input

import (
	"cmp"
	"errors"
	"math/bits"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/pkg/clock"
)

const lsmvInput = "input"

// lsmvPads has the number of pads on each kind of port. Each has a field of a line.
var lsmvPads = map[string]int{"none": 0, "gamepad": 1, "gamepad16": 1, "ygamepad": 2, "ygamepad16": 2, "multitap": 4, "multitap16": 4}

// A field belongs to a player, from 0, or is one of these.
const (
	lsmvExtraPad    = -1
	lsmvOtherDevice = -2
)

// lsmvLog follows the input member.
type lsmvLog struct {
	Recording
	omissions
	fields []int // those after the console's own
}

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
	var l lsmvLog
	l.sha256 = value("rom.sha256")
	gameType := value("gametype")
	ports := [2]string{cmp.Or(value("port1"), "gamepad"), cmp.Or(value("port2"), "none")}
	if err := cmp.Or(failure, l.readGameType(gameType), l.plugIn(ports)); err != nil {
		return nil, err
	}
	if members["savestate.anchor"] != nil {
		l.warnf(savestateWarning)
	}
	if members["moviesram.srm"] != nil {
		l.warnf(saveRAMWarning)
	}
	if err := members.eachLine(lsmvInput, l.readLine); err != nil {
		return nil, err
	}
	l.warn(&l.Recording)
	return &l.Recording, nil
}

func (l *lsmvLog) readGameType(gameType string) error {
	switch gameType {
	case "snes_ntsc", "bsx", "bsxslotted", "sufamiturbo": // the add-ons were sold in Japan alone
		l.region = new(clock.NTSC)
	case "snes_pal":
		l.region = new(clock.PAL)
	case "":
		return errors.New("the movie has no gametype that names its console")
	default:
		return otherConsole(gameType)
	}
	return nil
}

// plugIn makes a player of each port's first pad, and of the others on a multitap.
func (l *lsmvLog) plugIn(ports [2]string) error {
	for port, device := range ports {
		player := l.Players
		l.Players++
		switch pads, known := lsmvPads[device]; {
		case !known:
			// Only the Justifiers take two fields, and they are on the last port.
			l.addDevice(device)
			l.fields = append(l.fields, lsmvOtherDevice)
		case pads == tapSockets:
			l.Players, l.portOneTap = player+pads, l.portOneTap || port == 0
			for socket := range pads {
				l.fields = append(l.fields, player+socket)
			}
		case pads > 0:
			l.fields = slices.Concat(l.fields, []int{player}, slices.Repeat([]int{lsmvExtraPad}, pads-1))
		}
	}
	if !slices.ContainsFunc(l.fields, func(field int) bool { return field >= 0 }) {
		return l.errNoPad()
	}
	return nil
}

func (l *lsmvLog) readLine(line string) error {
	if strings.TrimSpace(line) == "" {
		return nil
	}
	console, pads, _ := strings.Cut(line, "|")
	switches, delayed := lsmvSwitches(console)
	within := !lsmvPressed(line[0])
	if switches != 0 && (within || delayed) {
		l.delayedResets++
	}
	if within {
		if l.subframes++; l.Len() > 0 {
			l.Frames[l.Len()-1][0] |= switches
		}
		return nil
	}
	frame := pad.Row{switches}
	for _, field := range l.fields {
		var marks string
		marks, pads, _ = strings.Cut(pads, "|")
		switch word := lsmvWord(marks); field {
		case lsmvOtherDevice:
		case lsmvExtraPad:
			l.extraPads += bits.OnesCount16(word)
		default:
			l.extraButtons += bits.OnesCount16(word &^ pad.Buttons)
			frame[field] |= word & pad.Buttons
		}
	}
	return l.Add(frame[:l.Players])
}

// lsmvSwitches reads the console's field, such as "FRH 0 0": a new frame, a reset,
// perhaps whether that is a hard one, and perhaps its delay.
func lsmvSwitches(field string) (switches uint16, delayed bool) {
	if len(field) < 2 || !lsmvPressed(field[1]) {
		return 0, false
	}
	switches, delay := uint16(pad.Reset), strings.TrimPrefix(field[2:], ".")
	if delay != "" && !strings.ContainsAny(delay[:1], " \t0123456789") {
		switches, delay = pad.Power, delay[1:]
	}
	return switches, strings.Trim(delay, "0 \t") != ""
}

func lsmvWord(marks string) (word uint16) {
	for i := range min(len(marks), bits.Len16(pad.B)) {
		if lsmvPressed(marks[i]) {
			word |= pad.B >> i
		}
	}
	return word
}

func lsmvPressed(mark byte) bool { return mark != '.' && mark != ' ' && mark != '\t' && mark != '|' }
