package fuzz

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/bot"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/profiles"
)

const (
	// The arena's state fits one packet, so one group in snesOdds plays a short match
	// of the built-in game, whose state travels in many.
	snesOdds   = 500
	snesFrames = 180
	// A group costs by the square of its players, so most are small and short.
	roughFrames, mildFrames = 240, 360
	// Nothing in either game overwrites these.
	arenaField, snesField = "match.history", "wram.data[0x1ffff]"
)

// group draws a match with more players, spectators, leaving or resync.
type group struct {
	*dice
	players, peers int
	// A mild match has good links and computers, and its trouble comes early.
	mild bool
	// free is when each peer may next leave, in milliseconds, or never.
	free  map[int]int64
	field string
}

const never = -1

func (d *dice) drawGroup() {
	g := group{dice: d, mild: d.Chance(1, 2), free: map[int]int64{}, field: arenaField}
	if g.players = int(d.oneOfNumbers(2, 3, 3, 3, 4, 4)); d.Chance(1, 6) {
		g.players = int(d.Between(5, rollback.MaxPlayers))
	}
	switch {
	case d.maybe(snesOdds, "sim", string(sim.SNES)):
		g.players, g.frames, g.field, g.mild = 2, snesFrames, snesField, true
	case d.Chance(1, 10): // of full length
	case g.mild:
		g.frames = mildFrames
	default:
		g.frames = roughFrames
	}
	d.recipe[0].Value = strconv.FormatInt(g.frames, 10)
	g.peers = g.players + int(d.small(0, 3))
	d.add("players", strconv.Itoa(g.players))
	d.add("spectators", strconv.Itoa(g.peers-g.players))
	d.maybe(2, "bot", g.each(func() string { return d.oneOf(bot.Names()...) }))
	d.add("input-delay", g.each(d.inputDelay))
	d.drawEngine()
	d.maybe(3, "predictor", g.each(func() string { return d.oneOf(rollback.PredictorNames()...) }))
	g.drawLinks()
	g.drawSpectators()
	if d.maybe(4, "on-desync", "resync") || d.Chance(1, 20) {
		g.drawFault()
	}
	if d.Chance(3, 4) {
		d.add("drop-after", d.number(400, 2000)+"ms")
		for range d.Intn(4) {
			g.drawLeaving()
		}
	}
}

// each draws one value for all players, or one each.
func (g *group) each(value func() string) string {
	values := []string{value()}
	for all := g.Chance(1, 2); !all && len(values) < g.players; {
		values = append(values, value())
	}
	return strings.Join(values, ",")
}

// moment draws a time at which something happens. In a mild match it is early.
func (g *group) moment(from int64) int64 {
	last := g.millis() - 100
	if g.mild {
		last = last * 2 / 5
	}
	return g.Between(from, max(from, last))
}

func (g *group) guest() int { return 2 + g.Intn(g.peers-1) }

// ends draws a peer's links, or one link.
func (g *group) ends() string {
	peer := g.guest()
	switch {
	case g.Chance(1, 2):
		return strconv.Itoa(peer)
	case peer > g.players:
		return fmt.Sprintf("%d-%d", peer, rollback.Host)
	}
	return fmt.Sprintf("%d-%d", peer, 1+g.Intn(peer-1))
}

func (g *group) drawLinks() {
	if g.mild {
		g.add("delay", g.number(0, mildDelay.Milliseconds())+"ms")
		g.maybe(2, "jitter", g.number(1, mildJitter.Milliseconds())+"ms")
		g.maybe(2, "loss", g.number(1, mildLossPct)+"%")
		g.maybe(3, "link", g.ends()+"=delay "+g.number(1, mildDelay.Milliseconds())+"ms")
		if g.Chance(1, 3) {
			g.outage(g.ends(), g.moment(0), g.small(1, 1000))
		}
		return
	}
	g.drawEnds()
	g.maybe(4, "frame-cost", g.each(func() string { return g.number(0, 20) + "ms" }))
	g.maybe(4, "skew-ppm", g.each(func() string { return g.oneOf("", "-") + g.number(0, 50_000) }))
	g.maybe(3, "link", g.ends()+"="+g.oneOf(profiles.BuiltIn()...))
	g.maybe(3, "link", fmt.Sprintf("%s=delay %sms loss %s%%", g.ends(), g.number(1, 400), g.number(1, 50)))
	for range g.Intn(3) {
		g.add("phase", "link="+g.ends()+","+g.trouble())
	}
}

func (g *group) outage(ends string, start, duration int64) {
	g.add("phase", fmt.Sprintf("link=%s,start=%dms,duration=%dms,%s", ends, start, duration, g.oneOf("loss=100%", "loss=100%", "loss=60%,burst=3")))
}

// spoilTransfer may lose packets while a peer gets the state that it asks for at about this time.
func (g *group) spoilTransfer(peer int, at int64) {
	if g.Chance(1, 2) {
		g.outage(fmt.Sprintf("%d-%d", peer, rollback.Host), at+g.small(0, 400), g.small(1, 1500))
	}
}

func (g *group) drawSpectators() {
	for peer := g.players + 1; peer <= g.peers; peer++ {
		if g.Chance(1, 2) {
			g.free[peer] = g.moment(1)
			g.add("spectator", fmt.Sprintf("peer=%d,join=%dms", peer, g.free[peer]))
			g.spoilTransfer(peer, g.free[peer])
		}
		if !g.mild {
			g.maybe(3, "spectator", fmt.Sprintf("peer=%d,freeze-every=%ds,freeze-for=%sms", peer, g.Between(5, 8), g.number(1, 4500)))
		}
	}
}

func (g *group) drawFault() {
	peer, at := 1+g.Intn(g.peers), g.moment(0)
	if g.Chance(1, 8) {
		at = g.millis() - g.small(0, 500)
	}
	g.add("inject-desync", sim.Fault{Peer: peer, Frame: int(at * matchFrames / matchMillis), Field: g.field}.String())
	if peer == rollback.Host {
		peer = g.guest()
	}
	g.spoilTransfer(peer, at+g.Between(0, 1000))
}

func (g *group) drawLeaving() {
	peer := g.guest()
	at := g.moment(max(g.free[peer], 0))
	switch {
	case !g.mild && g.Chance(1, 40) && g.free[rollback.Host] != never:
		g.free[rollback.Host] = never
		g.add("leave", fmt.Sprintf("peer=%d,at=%dms", rollback.Host, g.moment(0)))
		g.add("timeout", "4s") // the others can only wait it out
	case !g.leave(peer, at):
	case g.Chance(1, 3): // two at once, or the second while the first is being settled
		g.leave(g.guest(), at+g.oneOfNumbers(0, g.small(0, 3000)))
	case peer <= g.players && g.Chance(1, 2):
		g.reachOnly(peer, 1+g.Intn(g.players), at)
	}
}

func (d *dice) oneOfNumbers(numbers ...int64) int64 { return numbers[d.Intn(len(numbers))] }

// leave reports false if the peer is not there to leave at that time.
func (g *group) leave(peer int, at int64) bool {
	last := g.millis() - 100
	if free := g.free[peer]; free == never || at < free || at > last {
		return false
	}
	text := fmt.Sprintf("peer=%d,at=%dms", peer, at)
	g.free[peer] = never
	if back := g.moment(at + 1); back <= last && g.Chance(2, 3) {
		text, g.free[peer] = text+fmt.Sprintf(",back=%dms", back), back+1
		g.spoilTransfer(peer, back)
	}
	g.add("leave", text)
	return true
}

// reachOnly lets a leaver's last inputs get to one survivor, which may itself be cut off from the host for a while.
func (g *group) reachOnly(leaver, survivor int, at int64) {
	from := max(at-g.Between(20, 400), 0)
	for other := 1; other <= g.players; other++ {
		if other != leaver && other != survivor {
			g.add("phase", fmt.Sprintf("link=%d-%d,from=%[1]d,start=%[3]dms,duration=%dms,loss=100%%", leaver, other, from, at-from+1))
		}
	}
	if survivor != rollback.Host && g.Chance(1, 3) {
		g.outage(fmt.Sprintf("%d-%d", survivor, rollback.Host), at+g.Between(0, 2000), g.small(1, 2000))
	}
}
