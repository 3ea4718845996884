package udp

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/snesbench/snesbench/internal/spec"
)

const (
	// maxHeadStart bounds how long a host waits for its answer to arrive.
	maxHeadStart = 500 * time.Millisecond
	// recentRefusals is how many refused guests are remembered, to report each once.
	recentRefusals = 64
)

// door is the host's half of the handshake, which stays open during play. It keeps
// nothing of a caller that has not met its challenge.
type door struct {
	*meeting
	challenges *sealer
	// keys are the players' and the spectators'.
	keys     [2]Key
	sealers  [2]*sealer
	refusals []nonce
	// table is nil in a plain match.
	table *table
}

// caller is a hello that has been signed, and the answer to it so far.
type caller struct {
	hello, answer greeting
	key           Key
	sealer        *sealer
	// watchesOnly says that the key is the spectators'.
	watchesOnly bool
}

func newDoor(m *meeting) *door {
	o := &door{meeting: m, challenges: newSealer(randomBytes(keySize)), keys: [2]Key{m.key, m.key.forSpectators()}}
	for i, key := range o.keys {
		o.sealers[i] = newSealer(key.derive(forGreetings))
	}
	if m.local.kind = kindAnswer; !m.plain() {
		o.table = newTable(o)
	}
	return o
}

// host waits for guests with the key and the same terms.
func (m *meeting) host(ctx context.Context, wait time.Duration) error {
	m.door = newDoor(m)
	m.notify(fmt.Sprintf("listening on %s as player %d", m.socket.conn.LocalAddr(), m.seat))
	err := m.socket.serve(ctx, deadlineAfter(wait), func(d *datagram) bool {
		m.door.greet(d)
		return !m.begun()
	})
	if m.begun() || err != nil {
		return m.unlessAgreed(err)
	}
	came := "nobody joined"
	if t := m.door.table; t != nil && t.playersHere(time.Now()) > 1 {
		came = fmt.Sprintf("only %d of the %d players came", t.playersHere(time.Now()), m.settings.Players)
	}
	return fmt.Errorf("%w: %s within %v (%d refused, %d datagrams dropped): check the address, the firewall and the key, or give a longer --wait",
		ErrNobody, came, wait, m.network.Refused, m.network.DroppedBeforeMatch)
}

// greet answers a datagram if it is a hello, and reports whether it was one of this match's.
func (o *door) greet(d *datagram) bool {
	c, signed, ok := o.read(d)
	switch {
	case ok && o.table == nil && o.begun() && !c.watchesOnly && c.hello.guest == o.local.guest:
		o.network.GreetingsRepeated++ // the guest has not had the answer
		o.send(o.greetings, o.local, o.contacts[o.remote.player].address)
		return true
	case !ok, c.hello.challenge != nonce{} && c.hello.challenge != c.answer.challenge:
		o.drop(d, signed)
		return false
	case c.hello.challenge == nonce{}:
		// It is shorter than any hello, so a replayed one amplifies nothing.
		c.answer.terms, c.answer.opening = nil, nil
		o.send(c.sealer, c.answer, d.from)
	default:
		o.judge(&c, d)
	}
	return o.table != nil
}

func (o *door) read(d *datagram) (c caller, signed, ok bool) {
	for i, sealer := range o.sealers {
		if c.hello, signed, ok = readGreeting(sealer, d, kindHello); signed {
			c.key, c.sealer, c.watchesOnly = o.keys[i], sealer, i > 0
			tag := o.challenges.Tag(d.from.AppendTo(c.hello.guest[:]))
			c.answer = o.local
			c.answer.verdict, c.answer.guest, c.answer.challenge, c.answer.sent = challenged, c.hello.guest, nonce(tag[:]), c.hello.sent
			break
		}
	}
	return c, signed, ok
}

func (o *door) judge(c *caller, d *datagram) {
	switch differences := compare(&o.local, &c.hello); {
	case o.table == nil && o.begun():
		o.turnAway(c, d, inProgress)
	case differences != nil:
		o.refuse(c, d, differences.Error())
	case c.watchesOnly && (o.table == nil || c.hello.term(wishTerm) != wishToWatch):
		o.turnAway(c, d, keyOnlyWatches)
	case o.table != nil:
		o.table.receive(c, d)
	default:
		o.local, o.local.verdict = c.answer, accepted
		o.send(o.greetings, o.local, d.from)
		o.agreeWithOne(c.hello, d.from, startAfter(c, d))
	}
}

// startAfter is when the answer to a hello arrives. The guest starts then, and so should the host.
func startAfter(c *caller, d *datagram) time.Time {
	return d.at.Add(min(time.Duration(c.hello.trip)*time.Microsecond/2, maxHeadStart))
}

// turnAway gives its cause as a term, which even a guest that does not know it will print.
func (o *door) turnAway(c *caller, d *datagram, cause string) {
	shared := slices.DeleteFunc(slices.Clone(c.answer.terms), func(term spec.Setting) bool { return strings.HasPrefix(term.Name, ownPrefix) })
	c.answer.terms, c.answer.opening = append(shared, spec.Setting{Name: noSeatTerm, Value: cause}), nil
	o.refuse(c, d, cause)
}

func (o *door) refuse(c *caller, d *datagram, why string) {
	c.answer.verdict = refused
	o.send(c.sealer, c.answer, d.from)
	if slices.Contains(o.refusals, c.hello.guest) {
		return
	}
	o.refusals = append(o.refusals[max(len(o.refusals)-recentRefusals, 0):], c.hello.guest)
	o.network.Refused++
	if !o.begun() {
		why += "; still listening"
	}
	o.notify(fmt.Sprintf("refused %s: %s", d.from, why))
}
