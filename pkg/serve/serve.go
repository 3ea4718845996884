// Package serve makes a Go game a program for `snesbench --game-cmd`, so that every
// command of the lab works on it. Call [Game] or [Session] from main.
//
// A game gives the lab more with each of these that it is too: a [Fielder], a
// [Drawer] and a [rollback.StateFiler].
package serve

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"strings"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// Slots is how many saved states a game must have room for. Few are ever used.
const Slots = scratchSlot + 1

// scratchSlot is the first that the lab leaves alone. The running state is hashed there.
const scratchSlot = 4096

// About is what a game declares. Only the name is required.
type About struct {
	// Version should change whenever the game's results do.
	Name, Version string
	// Rate is 60 frames a second if zero.
	Rate clock.Rate
	// MinPlayers, MaxPlayers and InputBytes are each 2 if zero. A word of an input is
	// two of its bytes, the first one high.
	MinPlayers, MaxPlayers, InputBytes int
	// Layout has the protocol's button and axis lines. Without any, an input is a SNES pad.
	Layout []string
}

// A Fielder has its desyncs named by field, and takes --inject-desync.
type Fielder interface {
	// Fields points to a struct with every variable that a frame reads, as it is now.
	// Each value within is named by its path, such as "Ball.X" or "HP[0]".
	Fields() any
}

// A Drawer has a picture, for --visual and video.
type Drawer interface {
	// Draw shows the last frame that ran. The picture need last only until the next call.
	Draw() image.Image
}

// Game answers the lab for a game of two pads, until standard input ends. From then
// on os.Stdout is standard error, so that the game may print what it likes.
func Game(about About, game rollback.Game) error {
	if max(about.MinPlayers, about.MaxPlayers, about.InputBytes) > 2 {
		return errors.New("a rollback.Game has two players with two bytes each: serve a rollback.SessionGame with Session")
	}
	return onStandardStreams(about, func(int) (rollback.SessionGame, any) { return twoPads{game}, game })
}

// Session is [Game] for more players or wider inputs. It calls newGame once.
func Session(about About, newGame func(players int) rollback.SessionGame) error {
	return onStandardStreams(about, func(players int) (rollback.SessionGame, any) {
		game := newGame(players)
		return game, game
	})
}

type twoPads struct{ game rollback.Game }

func (g twoPads) RunBatch(batch *rollback.Batch, sums []uint64) ([]uint64, error) {
	return g.game.Run(batch.Ops, sums)
}

// A maker gives a game, and the value that may have the optional methods.
type maker func(players int) (game rollback.SessionGame, own any)

func onStandardStreams(about About, newGame maker) error {
	answers := os.Stdout
	os.Stdout = os.Stderr
	return serve(os.Stdin, answers, about, newGame)
}

func serve(requests io.Reader, answers io.Writer, about About, newGame maker) error {
	in, s := bufio.NewReader(requests), &server{out: bufio.NewWriter(answers), frames: map[int]int{}}
	answer := func(line string) error { return s.greet(line, about, newGame) }
	for ; ; answer = s.answer {
		line, err := in.ReadString('\n')
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err == nil {
			err = answer(line)
		}
		if err != nil {
			s.say("error %v", err)
		}
		if err = cmp.Or(err, s.out.Flush()); err != nil {
			return err
		}
	}
}

func (s *server) greet(hello string, about About, newGame maker) error {
	if _, err := fmt.Sscanf(hello, "hello 1 game %d", &s.players); err != nil {
		return fmt.Errorf("this is a game, for version 1 of the protocol, and not for %q", strings.TrimSpace(hello))
	}
	least, rate := cmp.Or(about.MinPlayers, 2), cmp.Or(about.Rate, clock.Rate{Ticks: 60, Seconds: 1})
	most := cmp.Or(about.MaxPlayers, least)
	// The lab refuses any other number, once it has read the declarations.
	s.players, s.inputBytes = min(max(s.players, least), most), cmp.Or(about.InputBytes, 2)
	s.game, s.own = newGame(s.players)

	s.say("hello 1 game")
	s.say("name %s", about.Name)
	if about.Version != "" {
		s.say("version %s", about.Version)
	}
	s.say("rate %d/%d", rate.Ticks, rate.Seconds)
	s.say("players %d %d", least, most)
	s.say("input %d", s.inputBytes)
	for _, line := range about.Layout {
		s.say("%s", line)
	}
	can := "can time"
	if _, ok := s.own.(Fielder); ok {
		can += " fields flip"
	}
	if _, ok := s.own.(Drawer); ok {
		can += " picture"
	}
	if _, ok := s.own.(rollback.StateFiler); ok {
		can += " state"
	}
	s.say("%s", can)
	s.say("ready")
	return nil
}
