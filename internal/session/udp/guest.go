package udp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strconv"
	"time"

	"github.com/snesbench/snesbench/pkg/rollback"
)

// staleChallenge is when a guest asks for a new challenge: its host may have
// been restarted, or its own address changed.
const staleChallenge = 3 * time.Second

// guest is the other half of the handshake.
type guest struct {
	*meeting
	hostAddress netip.AddrPort
	// sit makes this side ready to be a peer, and returns its greeting as that one.
	sit func(seat int) (greeting, error)

	began, challengedAt time.Time
	held                bool // the host has said to wait
	revision            int
	failure             error
}

// join says hello until the host gives its verdict.
func (m *meeting) join(ctx context.Context, host netip.AddrPort, wait time.Duration, sit func(int) (greeting, error)) error {
	g := &guest{meeting: m, hostAddress: host, sit: sit, began: time.Now()}
	m.guest, m.local.kind, m.local.guest = g, kindHello, nonce(randomBytes(len(nonce{})))
	if m.plain() {
		m.notify(fmt.Sprintf("connecting to %s as player %d", host, m.seat))
	} else {
		m.notify(fmt.Sprint("connecting to ", host))
	}
	for deadline := deadlineAfter(wait); time.Now().Before(deadline); {
		hello := m.local
		hello.sent = uint32(time.Since(g.began).Microseconds())
		if time.Since(g.challengedAt) > staleChallenge {
			hello.challenge = nonce{}
		}
		m.send(m.greetings, hello, host)
		err := m.socket.serve(ctx, time.Now().Add(helloInterval), g.take)
		if m.begun() || g.failure != nil || err != nil {
			return errors.Join(g.failure, m.unlessAgreed(err))
		}
	}
	if g.held {
		return fmt.Errorf("%w: %s answered, but did not begin within %v: start the other players, or give a longer --wait", ErrNobody, host, wait)
	}
	if _, err := m.socket.failures(); err != nil {
		return fmt.Errorf("%w: no answer from %s within %v: %w", ErrNobody, host, wait, err)
	}
	return fmt.Errorf("%w: no answer from %s within %v: check that it is listening, that its UDP port is open and that both sides have the same key, or give a longer --wait",
		ErrNobody, host, wait)
}

// take reports whether to go on listening before the next hello.
func (g *guest) take(d *datagram) bool {
	answer, signed, ok := readGreeting(g.greetings, d, kindAnswer)
	switch {
	case !ok && g.earlyPlay(d):
	case !ok, answer.guest != g.local.guest:
		g.drop(d, signed)
	case answer.verdict == challenged:
		if answer.challenge != g.local.challenge || d.at.Sub(g.challengedAt) > staleChallenge {
			g.local.challenge, g.challengedAt = answer.challenge, d.at
			g.local.trip = uint32(d.at.Sub(g.began).Microseconds()) - answer.sent
			return false
		}
	case answer.verdict == waiting && !g.plain():
		return !g.wait(answer.number(seatTerm))
	case answer.verdict == accepted && !g.plain():
		g.local.challenge = answer.challenge
		if !g.follow(&answer) {
			g.drop(d, signed)
			return true
		}
		g.begin(d.at)
		return false
	default:
		g.local.challenge = answer.challenge
		if g.failure = g.refusal(&answer); g.failure == nil {
			g.agreeWithOne(answer, g.hostAddress, d.at)
		}
		return false
	}
	return true
}

func (g *guest) refusal(answer *greeting) error {
	if cause := answer.term(noSeatTerm); cause != "" {
		return fmt.Errorf("%w at %s: %s", ErrNoSeat, g.hostAddress, cmp.Or(noSeatRemedies[cause], Printable(cause)))
	}
	if differences := compare(&g.local, answer); differences != nil {
		return fmt.Errorf("%s refused the match: %w", g.hostAddress, differences)
	}
	if answer.verdict != accepted {
		return fmt.Errorf("%s refused the match over a difference that this snesbench cannot see: use the same version", g.hostAddress)
	}
	return nil
}

// wait takes the seat that is offered, if it is new and of the kind wished for, and reports that.
func (g *guest) wait(seat int) bool {
	g.held = true
	watches := g.local.term(wishTerm) == wishToWatch
	if seat == g.local.number(seatTerm) || seat <= rollback.Host || seat >= len(g.contacts) || watches != (seat > g.settings.Players) {
		return false
	}
	seated, err := g.sit(seat)
	g.seat, g.local.terms, g.failure = seat, seated.terms, err
	g.local.set(seatTerm, strconv.Itoa(seat))
	g.notify("seated as " + g.name(seat))
	return true
}

// follow takes the addresses in an acceptance, and acknowledges it. It reports whether that was sound.
func (g *guest) follow(answer *greeting) bool {
	s, ok := readSeating(answer, g.settings)
	if !ok || s.seat != g.local.number(seatTerm) || g.begun() && s.match != g.match {
		return false
	}
	if !g.begun() {
		g.arrival, g.match, g.choices = s.arrival, s.match, s.choices
		g.contacts[rollback.Host].connect(g.hostAddress, g.key, g.local.guest, g.local.challenge)
	}
	if s.revision > g.revision {
		for i, address := range s.addresses {
			if other := rollback.Host + 1 + i; other != g.seat {
				g.contacts[other].connect(address, g.key, g.match, nonce{byte(min(other, g.seat)), byte(max(other, g.seat))})
			}
		}
		g.revision = s.revision
		g.local.set(revisionTerm, strconv.Itoa(s.revision))
	}
	g.send(g.greetings, g.local, g.hostAddress)
	return true
}

// earlyPlay reports a packet of a match whose acceptance is lost or late. It is
// no stranger's, and its sender will repeat what it says.
func (g *guest) earlyPlay(d *datagram) bool {
	tagSize := rollback.TagSize
	if g.settings.Protocol.Compact {
		tagSize = rollback.CompactTagSize
	}
	_, ok := newSealer(g.key.derive(forPlay, g.local.guest, g.local.challenge)).openCut(d.bytes(), tagSize)
	return ok || g.held
}

// greet reports whether a datagram that comes during play is an answer of this match.
func (g *guest) greet(d *datagram) bool {
	answer, _, ok := readGreeting(g.greetings, d, kindAnswer)
	if !ok || answer.guest != g.local.guest {
		return false
	}
	g.network.GreetingsRepeated++
	if answer.verdict == accepted && !g.plain() {
		g.follow(&answer)
	}
	return true
}
