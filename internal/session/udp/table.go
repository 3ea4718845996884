package udp

import (
	"fmt"
	"net/netip"
	"strconv"
	"time"

	"github.com/snesbench/snesbench/pkg/rollback"
)

const (
	// A guest is told that the match is full once it has asked for settleFullAfter, and
	// every seat's holder has spoken within lively. Until then it may be one of them, restarted.
	settleFullAfter = time.Second
	lively          = 500 * time.Millisecond
	// lobbyPatience is how long a silent guest keeps its seat before the match.
	lobbyPatience = 2 * time.Second
	// maxArrivals is how often a session lets one seat be taken.
	maxArrivals = 1<<16 - 1
)

// table is the host's seating of a match that is not plain. A guest is offered a
// seat, and says hello from it when it is ready to play there.
type table struct {
	*door
	places   []place // by peer
	revision int     // of the players' addresses
	reminded time.Time
}

type place struct {
	caller
	address     netip.AddrPort
	held, ready bool
	arrival     int
	// told is the revision that the guest has acknowledged.
	told int
}

func newTable(o *door) *table {
	o.match = nonce(randomBytes(len(o.match)))
	return &table{door: o, places: make([]place, len(o.contacts)), revision: 1}
}

func (t *table) silence(seat int, now time.Time) time.Duration {
	return now.Sub(t.contacts[seat].heard)
}

func (t *table) vacant(seat int, now time.Time) bool {
	patience := lobbyPatience
	if t.begun() {
		patience = max(t.settings.DropAfter, lively)
	}
	return !t.places[seat].held || t.silence(seat, now) >= patience
}

func (t *table) playersHere(now time.Time) int {
	here := 1
	for seat := rollback.Host + 1; seat <= t.settings.Players; seat++ {
		if t.places[seat].ready && !t.vacant(seat, now) {
			here++
		}
	}
	return here
}

// wished is the range of seats that a hello asks for. It is empty for a wish that makes no sense.
func (t *table) wished(hello *greeting) (first, last int) {
	switch wish := hello.term(wishTerm); wish {
	case wishToWatch:
		return t.settings.Players + 1, len(t.places) - 1
	case wishToPlay:
		return rollback.Host + 1, t.settings.Players
	}
	seat := hello.number(wishTerm)
	return max(seat, rollback.Host+1), min(seat, t.settings.Players)
}

// find is the seat that a caller holds, or else a vacant one, or else 0. settled
// says that none is about to become vacant.
func (t *table) find(c *caller, now time.Time) (seat int, holds, settled bool) {
	first, last := t.wished(&c.hello)
	settled = time.Duration(c.hello.sent)*time.Microsecond >= settleFullAfter || first > last
	for n := last; n >= first; n-- {
		p := &t.places[n]
		if p.held && p.hello.guest == c.hello.guest && p.answer.challenge == c.answer.challenge {
			return n, true, true
		}
		if p.arrival < maxArrivals && t.vacant(n, now) {
			seat = n
		}
		settled = settled && (p.arrival == maxArrivals || t.silence(n, now) < lively)
	}
	return seat, false, settled
}

func (t *table) receive(c *caller, d *datagram) {
	seat, holds, settled := t.find(c, d.at)
	switch wish := c.hello.term(wishTerm); {
	case seat == 0 && !settled:
		t.hold(c, d.from, 0)
		return
	case seat == 0 && (wish == wishToPlay || wish == wishToWatch):
		t.turnAway(c, d, full)
		return
	case seat == 0:
		t.turnAway(c, d, seatTaken)
		return
	}
	p := &t.places[seat]
	if !holds {
		*p = place{address: d.from, held: true, arrival: p.arrival}
	}
	p.caller, t.contacts[seat].heard = *c, d.at
	if !p.ready && c.hello.number(seatTerm) == seat {
		t.admit(seat, d.at)
	}
	p.told = max(p.told, c.hello.number(revisionTerm))
	switch {
	case !t.begun() && t.playersHere(d.at) == t.settings.Players:
		t.begin(startAfter(c, d))
		t.remind(d.at)
	case !t.begun() || !p.ready:
		t.hold(c, d.from, seat)
	case p.told == 0:
		t.accept(seat)
	}
}

// hold has a guest wait, for a seat or in one.
func (t *table) hold(c *caller, to netip.AddrPort, seat int) {
	answer := c.answer
	answer.verdict, answer.terms = waiting, nil
	answer.set(seatTerm, strconv.Itoa(seat))
	t.send(c.sealer, answer, to)
}

// admit gives the link a new key, which shuts out whoever had the seat before.
func (t *table) admit(seat int, now time.Time) {
	p := &t.places[seat]
	p.ready = true
	t.contacts[seat].connect(p.address, p.key, p.hello.guest, p.answer.challenge)
	if seat <= t.settings.Players {
		t.choices[seat-1] = p.hello.choices()
		t.revision++
	}
	line := fmt.Sprintf("%s is %s", p.address, t.name(seat))
	if t.begun() {
		p.arrival++
	} else if missing := t.settings.Players - t.playersHere(now); missing > 0 {
		line += fmt.Sprintf("; waiting for %d more to play", missing)
	}
	t.notify(line)
}

// remind repeats the acceptance to each guest that lacks it, or a later address.
func (t *table) remind(now time.Time) {
	if now.Sub(t.reminded) < helloInterval {
		return
	}
	t.reminded = now
	for seat := range t.places {
		p := &t.places[seat]
		if p.ready && !t.vacant(seat, now) && (p.told == 0 || seat <= t.settings.Players && p.told < t.revision) {
			t.accept(seat)
		}
	}
}

func (t *table) accept(seat int) {
	p := &t.places[seat]
	s := seating{seat: seat, arrival: p.arrival, revision: t.revision, match: t.match, choices: t.choices}
	if seat <= t.settings.Players { // a spectator talks to the host alone
		for _, other := range t.contacts[rollback.Host+1 : t.settings.Players+1] {
			s.addresses = append(s.addresses, other.address)
		}
	}
	answer := p.answer
	answer.verdict, answer.terms = accepted, nil
	s.writeTo(&answer)
	t.send(p.sealer, answer, p.address)
}
