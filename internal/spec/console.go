package spec

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine"
)

var consoleRows = about(Game, []Row{
	{Name: "ram-fill", Choices: sim.FillNames(), named: true,
		Usage: "the `FILL` of RAM at power-on: zero, ff, 55, random from the seed, or random:SEED (default zero)",
		take:  into(asFill, func(s *sources) *sim.Fill { return &s.game.RAMFill }), get: getFill},
	{Name: "sound-clock", Usage: fmt.Sprintf("the `RATE` of the sound chips' clock, in Hz or as in 24.576MHz (default %d)", clock.SoundHz),
		take: into(asSoundClock, func(s *sources) *int64 { return &s.game.SoundHz }),
		get:  func(s *Spec) string { return strconv.FormatInt(s.Game.SoundHz, 10) }},
	{Name: "date", Usage: "the `DATE` at which a cartridge's clock starts, as in 1996-08-02 or 1996-08-02T18:30:00 (default 2000-01-01)",
		take: into(asDate, func(s *sources) *string { return &s.game.Date }), get: func(s *Spec) string { return s.Game.Date }},
})

// asDate gives nothing for the default, which leaves no trace in the game's identity.
func asDate(_ *sources, text string) (string, error) {
	for _, layout := range []string{sim.DateLayout, "2006-01-02T15:04", time.DateOnly} {
		date, err := time.Parse(layout, strings.Replace(strings.ToUpper(strings.TrimSpace(text)), " ", "T", 1))
		if err != nil || date.Year() < 1900 || date.Year() > 2099 {
			continue
		}
		if full := date.Format(sim.DateLayout); full != sim.DefaultDate {
			return full, nil
		}
		return "", nil
	}
	return "", fmt.Errorf("%q is not a date from 1900 to 2099: write it as 1996-08-02 or 1996-08-02T18:30:00, with no time zone", text)
}

func asFill(_ *sources, text string) (sim.Fill, error) { return sim.ParseFill(text) }

// getFill gives all seeds of one setting the same value.
func getFill(s *Spec) string {
	if s.Game.RAMFill == sim.FillRandom.Seeded(s.Seed) {
		return string(sim.FillRandom)
	}
	return string(s.Game.RAMFill)
}

// refill draws a random fill from the job's seed, unless the setting gave another.
func (j *Job) refill() {
	if j.Game != nil && j.Game.Source.RAMFill == sim.FillRandom {
		j.Game = j.Game.Refilled(sim.FillRandom.Seeded(j.Spec.Seed))
		j.Spec.Game.RAMFill = j.Game.Description.RAMFill
	}
}

// asSoundClock gives 0 for the usual rate, which leaves no trace in the game's identity.
func asSoundClock(_ *sources, text string) (int64, error) {
	const ticksPerSample = 768
	number := strings.NewReplacer(" ", "", "hz", "", "m", "e6", "k", "e3").Replace(strings.ToLower(text))
	var hz int64
	if rate, ok := new(big.Float).SetPrec(128).SetString(number); ok {
		hz, _ = rate.Add(rate, big.NewFloat(0.5)).Int64()
	}
	switch {
	case hz == clock.SoundHz:
		return 0, nil
	case hz >= machine.MinSoundHz && hz <= machine.MaxSoundHz:
		return hz, nil
	case hz >= machine.MinSoundHz/ticksPerSample && hz <= machine.MaxSoundHz/ticksPerSample:
		return 0, fmt.Errorf("%s looks like a rate of samples, and the clock is %d times that: give %d", text, ticksPerSample, hz*ticksPerSample)
	}
	return 0, fmt.Errorf("%q is not a rate from %d to %d Hz", text, machine.MinSoundHz, machine.MaxSoundHz)
}
