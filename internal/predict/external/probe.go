package external

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/snesbench/snesbench/pkg/bot"
	"github.com/snesbench/snesbench/pkg/rollback"
)

const (
	probeFrames = 240
	probeAhead  = 4
	// probeEvery is how seldom the second stream is asked.
	probeEvery = 3
)

// probe greets the program, and shows it the same inputs twice. One that draws on chance
// or on another stream would make matches that cannot be repeated, or would see the future.
func (p *Program) probe(words int) error {
	style, err := bot.Named("human")
	if err != nil {
		return err
	}
	process := p.NewProcess(words)
	if err := process.Start(); err != nil {
		return err
	}
	p.hello = process.running.Hello
	guessAll := func(number, every int) (guesses []uint16) {
		predictors, player := process.Stream(number), bot.New(style, 1, 1)
		for frame := range probeFrames {
			observe(predictors, player.Input(frame))
			if frame%every != 0 {
				continue
			}
			for _, predictor := range predictors {
				if guess := []uint16{predictor.Predict(probeAhead), predictor.Predict(1)}; frame%probeEvery == 0 {
					guesses = append(guesses, guess...)
				}
			}
		}
		return guesses
	}
	if !slices.Equal(guessAll(0, 1), guessAll(1, probeEvery)) {
		p.Warning = fmt.Sprintf("the predictor `%s` guessed otherwise when it saw the same inputs again, so its figures may not repeat, "+
			"or may gain from inputs that have not arrived: use no chance, and keep each stream to itself", p.Command)
	}
	return cmp.Or(process.Err(), process.Close())
}

// observe shows an input of which only the first word is in use.
func observe(predictors []rollback.Predictor, input uint16) {
	for _, predictor := range predictors {
		predictor.Observe(input)
		input = 0
	}
}
