// Package testgame is a game for tests, written from docs/reference/protocol.md
// with no help from the lab's packages. Its arguments plant faults.
package testgame

import (
	"bufio"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// faultFrame is when a fault strikes.
const faultFrame = 40

type state struct {
	Frame    int64
	HP       [8]int64
	Cooldown int64
	Target   int64
	Stamp    int64
}

type game struct {
	state
	options []string
	players int
	slots   map[string]state
	out     *bufio.Writer
}

func (g *game) has(option string) bool { return slices.Contains(g.options, option) }

func (g *game) say(format string, args ...any) {
	end := "\n"
	if g.has("crlf") {
		end = "\r\n"
	}
	fmt.Fprintf(g.out, format+end, args...)
}

// Main plays the game on standard input and output.
func Main() {
	g := &game{options: os.Args[1:], slots: map[string]state{}, out: bufio.NewWriter(os.Stdout)}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		g.serve(strings.Fields(lines.Text()))
		if g.out.Flush() != nil {
			return
		}
	}
}

func (g *game) greet() {
	g.say("hello 1 game")
	g.say("name Duel")
	if g.has("newer") {
		g.say("version 2")
	} else {
		g.say("version 1")
	}
	if g.has("wide") {
		for _, line := range []string{"input 7", "button 0 0 b", "button 0 1 y", "axis 1 i16 1000 left right", "axis 3 u8 255 r", "axis 6 i8 127"} {
			g.say("%s", line)
		}
	}
	if !g.has("bare") {
		g.say("rate 59.94")
		g.say("players 2 8")
		g.say("can fields picture state flip time")
	}
	g.say("ready")
}

func (g *game) serve(words []string) {
	switch words[0] {
	case "hello":
		g.players, _ = strconv.Atoi(words[3])
		g.greet()
	case "step":
		g.step(words[1] == "1", words[2:])
	case "save":
		g.slots[words[1]] = g.state
	case "load":
		g.take(g.slots[words[1]], "unsaved")
	case "hash":
		of := g.state
		if len(words) > 1 && !g.has("live-hash") {
			of = g.slots[words[1]]
		}
		if g.has("no-hash") {
			of = state{}
		}
		if g.has("hash-misses-hp") {
			of.HP = state{}.HP
		}
		hash := fnv.New64()
		fmt.Fprint(hash, of.Frame, of.HP, of.Target, of.Stamp)
		g.say("hash %x", hash.Sum64())
	case "fields":
		for i, hp := range g.HP[:g.players] {
			g.say("field hp[%d] %d", i, hp)
		}
		g.say("field frame %d\nfield cooldown %d\nfield target %d\nfield stamp %d\nend", g.Frame, g.Cooldown, g.Target, g.Stamp)
	case "picture":
		var green byte
		if g.has("tinted") {
			green = 1
		}
		g.say("picture 2 1 bgra raw:8")
		g.out.Write([]byte{byte(g.HP[0]), green, '\n', 0, byte(g.HP[1]), 0, 0xff, 0}) //nolint:errcheck // Flush tells
	case "export":
		text, _ := json.Marshal(g.state)
		g.say("state %x", text)
	case "import":
		var next state
		if text, _ := hex.DecodeString(words[2]); json.Unmarshal(text, &next) != nil {
			g.say("refused not a state")
			return
		}
		g.take(next, "unexported")
		g.say("ok")
	case "flip":
		if bit, _ := strconv.Atoi(words[2]); words[1] == "hp[0]" {
			g.HP[0] ^= 1 << bit
			g.say("ok")
		} else {
			g.say("refused no such field")
		}
	case "time":
		g.say("time %d", g.clock())
	}
}

// clock makes a frame cost exactly a millisecond, and all else nothing.
func (g *game) clock() int64 { return steps * int64(time.Millisecond) }

var steps int64

func (g *game) take(next state, fault string) {
	if g.has(fault) {
		next.Cooldown = g.Cooldown
	}
	g.state = next
}

func (g *game) step(shown bool, inputs []string) {
	steps++
	for i, input := range inputs {
		for _, digit := range input {
			g.HP[i] = (g.HP[i]*31 + int64(digit) + g.Cooldown/8) % 1000003
		}
	}
	g.Cooldown = (g.Cooldown + 1) % 30
	if g.Frame++; g.Frame >= faultFrame {
		g.misbehave(shown)
	}
}

func (g *game) misbehave(shown bool) {
	switch {
	case g.has("drawing") && shown:
		g.Target++
	case g.has("map"):
		for g.Target = range map[int64]bool{1: true, 2: true, 3: true, 4: true, 5: true, 6: true, 7: true, 8: true} {
			break
		}
	case g.has("clock"):
		g.Stamp = time.Now().Unix() % 1000
	case g.has("crash"):
		panic("index out of range")
	case g.has("hang"):
		fmt.Fprintln(os.Stderr, "waiting for the GPU")
		time.Sleep(time.Hour)
	case g.has("debug"):
		g.say("hp is now %d", g.HP[0])
	case g.has("nonsense"):
		g.say("hash browns")
	case g.has("flood"):
		for g.out.Flush() == nil {
			g.say("%s", strings.Repeat("spam ", 1000))
		}
	}
}
