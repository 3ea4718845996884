package web

import (
	"encoding/binary"

	"github.com/snesbench/snesbench/internal/sim"
)

// These are the messages of the socket. types.d.ts has the same for the page.

// update is a text message to the page.
type update struct {
	View  *view  `json:"view,omitempty"`
	Ticks []tick `json:"ticks,omitempty"`
}

// view is all that the page says in words.
type view struct {
	// Command is play, run or peer.
	Command string   `json:"command"`
	Title   string   `json:"title"`
	Facts   []string `json:"facts,omitempty"`
	Phase   phase    `json:"phase"`
	// Pads is how many the page may press.
	Pads int `json:"pads"`
	// Frames is the length, or 0 if the person decides it.
	Frames int     `json:"frames"`
	FPS    float64 `json:"fps"`
	// Depth is the deepest rollback that there can be.
	Depth   int       `json:"depth"`
	Figures []reading `json:"figures,omitempty"`
	Notes   []string  `json:"notes,omitempty"`
	// Slow says that the host has lately fallen behind the console.
	Slow   bool    `json:"slow"`
	Ending *Ending `json:"ending,omitempty"`
}

type phase string

const (
	ready   phase = "ready"   // until the person starts
	waiting phase = "waiting" // until the first frame
	playing phase = "playing"
	paused  phase = "paused"
	ended   phase = "ended"
)

// reading is one figure of the match so far.
type reading struct {
	Name    string `json:"name"`
	Label   string `json:"label"`
	Value   string `json:"value"`
	Unit    string `json:"unit"`
	Meaning string `json:"meaning"`
}

// Ending is the page's last word.
type Ending struct {
	Headline string   `json:"headline"`
	Lines    []string `json:"lines,omitempty"`
	// Next is a command to try.
	Next string `json:"next,omitempty"`
}

// tick is one frame shown, or one stall.
type tick struct {
	Frame int  `json:"frame"`
	Stall bool `json:"stall,omitempty"`
	// Guessed frames lay under it, and Rollback were run again before it.
	Guessed  int      `json:"guessed,omitempty"`
	Rollback int      `json:"rollback,omitempty"`
	Pads     []uint16 `json:"pads,omitempty"`
}

// request is a message from the page.
type request struct {
	// Pads, if any, are the buttons held from now on.
	Pads []uint16 `json:"pads"`
	Do   command  `json:"do"`
	// Seen answers a picture.
	Seen bool `json:"seen"`
}

type command string

const (
	doStart command = "start" // also after a pause
	doPause command = "pause"
	doStep  command = "step"
	doSave  command = "save"
	doReset command = "reset"
	doStop  command = "stop"
)

// A binary message is three little-endian 32-bit words and then the data: its
// kind, and a picture's width and height or the sound's rate and channels.
const (
	kindBGR555 = iota + 1
	kindRGB888
	kindSound

	stereo = 2
)

// appendWords cannot fail, since every value has a fixed size.
func appendWords[Word uint16 | int16 | uint32](message []byte, words ...Word) []byte {
	message, _ = binary.Append(message, binary.LittleEndian, words)
	return message
}

func appendPicture(message []byte, p sim.Picture) []byte {
	if p.RGB888 != nil {
		return appendWords(appendWords(message, kindRGB888, uint32(p.Width), uint32(p.Height)), p.RGB888...)
	}
	return appendWords(appendWords(message, kindBGR555, uint32(p.Width), uint32(p.Height)), p.BGR555...)
}

func appendSound(message []byte, rate int, samples []int16) []byte {
	return appendWords(appendWords(message, kindSound, uint32(rate), stereo), samples...)
}
