package fuzz

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/internal/random"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/bot"
	"github.com/snesbench/snesbench/pkg/rollback"
)

const (
	matchFrames = 600
	matchMillis = 10_000
	// patience outlasts everything drawn here, one after another, so that a
	// time-out can only mean that the match is stuck.
	patience = "2m"
)

// recipe is a match as its departures from the defaults, each of which can be
// dropped or made smaller.
type recipe []spec.Setting

// dice draws one recipe.
type dice struct {
	random.Stream
	recipe recipe
	frames int64
}

func (d *dice) millis() int64 { return d.frames * matchMillis / matchFrames }

// draw returns the index-th match of a seed.
func draw(seed uint64, index int) recipe {
	d := dice{Stream: random.New(seed, "fuzz").At(uint64(index)), frames: matchFrames}
	d.add("frames", strconv.Itoa(matchFrames))
	d.add("seed", d.number(0, 1<<32))
	if index%splitOdds == splitOdds-1 {
		d.drawSplit()
		return d.recipe
	}
	if index%splitOdds%2 == 1 { // two in five
		d.drawGroup()
		return d.recipe
	}
	d.drawNetcode()
	d.drawEnds()
	return d.recipe
}

// drawEnds draws both computers and both directions, and trouble on every link.
func (d *dice) drawEnds() {
	for _, side := range []string{"1", "2"} {
		d.drawHost("peer" + side + ".")
		d.drawPath("from" + side + ".")
	}
	for range d.Intn(4) {
		trouble := d.trouble()
		if d.Chance(1, 2) {
			trouble += ",from=" + d.oneOf("1", "2")
		}
		d.add("phase", trouble)
	}
}

func (d *dice) add(name, value string) {
	d.recipe = append(d.recipe, spec.Setting{Name: name, Value: value})
}

// maybe adds a setting one time in odds.
func (d *dice) maybe(odds uint64, name, value string) bool {
	chosen := d.Chance(1, odds)
	if chosen {
		d.add(name, value)
	}
	return chosen
}

// small draws from low to high, favouring the low end, where the edges are.
func (d *dice) small(low, high int64) int64 { return d.Between(low, d.Between(low, high)) }

func (d *dice) number(low, high int64) string { return strconv.FormatInt(d.small(low, high), 10) }
func (d *dice) oneOf(words ...string) string  { return words[d.Intn(len(words))] }

func (d *dice) drawNetcode() {
	d.maybe(10, "protocol", spec.BackstepProtocol)
	d.maybe(2, "bot", d.oneOf(bot.Names()...)+","+d.oneOf(bot.Names()...))
	d.add("input-delay", d.inputDelay()+","+d.inputDelay())
	d.drawEngine()
	d.maybe(3, "predictor", d.oneOf(rollback.PredictorNames()...)+","+d.oneOf(rollback.PredictorNames()...))
}

func (d *dice) drawEngine() {
	d.maybe(2, "prediction-limit", d.number(0, 30))
	d.maybe(2, "checksum-interval", d.oneOf("0", "1", "1", "2", "7", "30", "599", "1000"))
	d.maybe(4, "save-interval", d.number(2, 20))
}

func (d *dice) inputDelay() string {
	if d.Chance(1, 6) {
		return "auto"
	}
	delay := d.number(0, 12)
	for at := int64(0); d.Chance(1, 4); {
		at += d.Between(1, d.frames/2)
		delay += fmt.Sprintf("/%s@%d", d.number(0, 40), at)
	}
	return delay
}

func (d *dice) drawHost(peer string) {
	if d.Chance(1, 3) {
		d.add(peer+"frame_cost", d.number(0, 25)+"ms")
		d.add(peer+"silent_frame_cost", d.number(0, 8000)+"us")
		d.maybe(2, peer+"save_cost", d.number(0, 3000)+"us")
		d.maybe(2, peer+"load_cost", d.number(0, 3000)+"us")
		d.maybe(2, peer+"checksum_cost", d.number(0, 3000)+"us")
	}
	d.maybe(4, peer+"skew_ppm", d.oneOf("", "-")+d.number(0, 200_000))
	d.maybe(4, peer+"late_start", d.number(0, 3000)+"ms")
	if d.maybe(5, peer+"freeze_every", d.number(1, 5)+"s") {
		d.add(peer+"freeze_for", d.number(1, 900)+"ms")
	}
}

// drawPath draws what lasts the whole match, and so must leave a way through.
func (d *dice) drawPath(from string) {
	d.add(from+"delay", d.number(0, 300)+"ms")
	if d.maybe(2, from+"jitter", d.number(1, 100)+"ms") {
		d.maybe(2, from+"distribution", d.oneOf("normal", "pareto"))
		d.maybe(4, from+"keep_order", "true")
	}
	if d.maybe(2, from+"loss", d.number(1, 40)+"%") {
		d.maybe(2, from+"burst", d.number(2, 16))
	}
	if d.maybe(4, from+"reorder", d.number(1, 50)+"%") {
		d.maybe(2, from+"reorder_delay", d.number(1, 1000)+"ms")
	}
	d.maybe(4, from+"duplicate", d.number(1, 60)+"%")
	d.maybe(4, from+"corrupt", d.number(1, 20)+"%")
}

// trouble draws a phase that may let nothing through, and after which the link heals.
func (d *dice) trouble() string {
	items := []string{
		fmt.Sprintf("start=%dms", d.Between(0, d.millis()+500)),
		"duration=" + d.number(1, 8000) + "ms",
		d.oneOf("loss=100%", "loss=100%", "loss=90%,burst=20", "corrupt=100%", "duplicate=100%",
			"delay="+d.number(0, 3000)+"ms", "jitter="+d.number(1, 1000)+"ms",
			"rate="+d.number(16, 256)+"kbit,queue="+d.number(1, 30)),
	}
	return strings.Join(items, ",")
}
