package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/pad"
	"github.com/snesbench/snesbench/internal/sim"
)

// ErrPort says that the page's port is not to be had.
var ErrPort = errors.New("cannot serve the page")

// What waits for a browser that is away or behind is bounded, and the oldest goes first.
const (
	maxTicks    = 600
	maxNotes    = 6
	maxSound    = 200 * time.Millisecond
	maxCommands = 256
	// farewell is how long the last view may take to reach the browser.
	farewell = 2 * time.Second
)

// Page is what a browser is to show, and what it presses. One browser has it at a time.
type Page struct {
	// Address is for the person to open.
	Address string

	server   *http.Server
	pads     [pad.MaxPlayers]input.Live
	commands chan command
	// stop ends the context of the play.
	stop context.CancelFunc

	mutex      sync.Mutex
	guest      *guest
	view       view
	ticks      []tick
	picture    []byte // as a message
	sound      []int16
	sampleRate int
}

// open serves a page for a game. The context ends when the person stops, or with its parent.
func open(ctx context.Context, port uint16, game *sim.Game, first view) (*Page, context.Context, error) {
	if err := game.Needs(true, sim.NoPicture); err != nil {
		return nil, ctx, fmt.Errorf("there is nothing to play by: %w", err)
	}
	first.Title, first.Phase = cmp.Or(game.Description.Title, "untitled"), ready
	first.FPS = float64(game.Rate.Ticks) / float64(game.Rate.Seconds)
	p := &Page{view: first, commands: make(chan command, maxCommands)}
	ctx, p.stop = context.WithCancel(ctx)
	var err error
	if p.server, p.Address, err = listen(port, p.serveSocket); err != nil {
		p.stop()
		return nil, ctx, err
	}
	return p, ctx, nil
}

// Close leaves the browser with the ending, and stops serving.
func (p *Page) Close(ending Ending) {
	p.stop()
	p.change(func(v *view) { v.Phase, v.Ending, v.Slow = ended, &ending, false })
	p.mutex.Lock()
	guest := p.guest
	p.mutex.Unlock()
	if guest != nil {
		select {
		case <-guest.gone:
		case <-time.After(farewell):
			_ = guest.conn.CloseNow() // it is lost either way
		}
	}
	_ = p.server.Close() // nothing is left to lose
}

// Note adds a line to what the page has to tell.
func (p *Page) Note(line string) {
	p.change(func(v *view) { v.Notes = newest(append(v.Notes, line), maxNotes) })
}

func newest[T any](list []T, most int) []T { return list[max(len(list)-most, 0):] }

// change edits the view, but never what its slices hold, which a message may still share.
func (p *Page) change(edit func(*view)) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	edit(&p.view)
	if p.guest != nil {
		p.guest.owedView = true
		p.guest.wake()
	}
}

func (p *Page) setPhase(to phase) { p.change(func(v *view) { v.Phase = to }) }

// addTick leaves a frame's tick to go with its picture.
func (p *Page) addTick(t tick) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.ticks = newest(append(p.ticks, t), maxTicks); t.Stall && p.guest != nil {
		p.guest.wake()
	}
}

// Show takes the picture and sound of the frame that a game has just shown.
func (p *Page) Show(game sim.Instance) error { return p.show(game, true) }

func (p *Page) show(game sim.Instance, aloud bool) error {
	picture, err := game.Picture()
	if err != nil {
		return err
	}
	p.mutex.Lock()
	if picture.Width > 0 {
		p.picture = appendPicture(p.picture[:0], picture)
	}
	p.mutex.Unlock()
	// The picture lasts only until the game's next call, which may be slow.
	samples, err := game.Sound()
	if err != nil {
		return err
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.guest == nil {
		return nil
	}
	if aloud {
		p.sound = append(p.sound, samples...)
		p.sampleRate = game.SampleRate()
		p.sound = newest(p.sound, stereo*int(maxSound*time.Duration(p.sampleRate)/time.Second))
	}
	p.guest.owedPicture = true
	p.guest.wake()
	return nil
}

// deserted reports that there are pads, and no browser to press them.
func (p *Page) deserted() bool {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.guest == nil && p.view.Pads > 0
}

// hold presses the pads that the page has, and releases any that are not named. The caller has the lock.
func (p *Page) hold(words []uint16) {
	for i, word := range sim.InputsOf(words[:min(len(words), p.view.Pads)]) {
		p.pads[i].Hold(word & pad.Buttons)
	}
}

// forgetTaps drops presses that came and went while nothing was played.
func (p *Page) forgetTaps() {
	for i := range p.pads {
		p.pads[i].Pad()
	}
}

func (p *Page) order(c command) {
	if c == doStop {
		p.stop()
		return
	}
	select {
	case p.commands <- c:
	default: // a match takes none once it has begun
	}
}
