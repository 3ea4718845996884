package udp

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"time"
)

const (
	helloInterval = 100 * time.Millisecond
	// staleChallenge is when a guest asks for a new challenge: its host may have
	// been restarted, or its own address changed.
	staleChallenge = 3 * time.Second
	// maxHeadStart bounds how long a host waits for its answer to arrive.
	maxHeadStart = 500 * time.Millisecond
	// maxStrangers is how many senders of unsigned datagrams are reported.
	maxStrangers = 4
	// recentRefusals is how many refused guests are remembered, to report each once.
	recentRefusals = 64
)

// ErrNobody says that the wait for the other peer ran out.
var ErrNobody = errors.New("no match")

// meeting is a handshake: hello, a challenge, hello with the challenge, a verdict.
// Each side has then signed a nonce that the other has just made, which no
// recording of an earlier match can do.
type meeting struct {
	socket    *socket
	key       Key
	greetings *sealer
	notify    func(string)
	local     greeting
	network   Network

	// These are set once both sides agree.
	remote greeting
	to     netip.AddrPort
	id     string
	start  time.Time

	strangers []netip.Addr
	refusals  []nonce
}

func (m *meeting) send(g greeting, to netip.AddrPort) {
	m.socket.send(m.greetings.seal(g.encode()), to)
}

// read returns the greeting in a datagram, if it is signed and of the given kind.
func (m *meeting) read(d *datagram, kind uint8) (g greeting, signed, ok bool) {
	content, signed := m.greetings.open(d.bytes())
	if signed {
		g, ok = parseGreeting(content)
	}
	return g, signed, ok && g.kind == kind
}

// derive is a key of this match alone.
func (m *meeting) derive(purpose string) []byte {
	return m.key.derive(purpose, m.local.guest, m.local.challenge)
}

func (m *meeting) agree(remote greeting, to netip.AddrPort, start time.Time) {
	const idBytes = 16
	m.remote, m.to, m.start, m.id = remote, to, start, hex.EncodeToString(m.derive(forMatchID)[:idBytes])
	m.network.Local, m.network.Remote = m.socket.conn.LocalAddr().String(), to.String()
}

// host waits for a guest with the same key and terms. It keeps nothing of a
// caller that has not met its challenge.
func (m *meeting) host(ctx context.Context, wait time.Duration) error {
	m.local.kind = kindAnswer
	challenges := newSealer(randomBytes(keySize))
	m.notify(fmt.Sprintf("listening on %s as player %d", m.socket.conn.LocalAddr(), m.local.player))
	err := m.socket.serve(ctx, deadlineAfter(wait), func(d *datagram) bool {
		hello, signed, ok := m.read(d, kindHello)
		tag := challenges.Tag(d.from.AppendTo(hello.guest[:]))
		answer := m.local
		answer.guest, answer.challenge, answer.sent = hello.guest, nonce(tag[:]), hello.sent
		switch {
		case !ok, hello.challenge != nonce{} && hello.challenge != answer.challenge:
			m.drop(d, signed)
		case hello.challenge == nonce{}:
			// It is shorter than any hello, so a replayed one amplifies nothing.
			answer.terms, answer.opening = nil, nil
			m.send(answer, d.from)
		default:
			m.judge(hello, answer, d)
		}
		return m.id == ""
	})
	if m.id != "" || err != nil {
		return m.unlessAgreed(err)
	}
	return fmt.Errorf("%w: nobody joined within %v (%d refused, %d datagrams dropped): check the address, the firewall and the key, or give a longer --wait",
		ErrNobody, wait, m.network.Refused, m.network.DroppedBeforeMatch)
}

// unlessAgreed lets an interruption wait for the match, which can say goodbye.
func (m *meeting) unlessAgreed(err error) error {
	if m.id != "" {
		return nil
	}
	return err
}

func (m *meeting) judge(hello, answer greeting, d *datagram) {
	differences := compare(&m.local, &hello)
	if differences == nil {
		m.local, m.local.verdict = answer, accepted
		m.send(m.local, d.from)
		// The guest starts when this answer arrives, and so should the host.
		m.agree(hello, d.from, d.at.Add(min(time.Duration(hello.trip)*time.Microsecond/2, maxHeadStart)))
		return
	}
	answer.verdict = refused
	m.send(answer, d.from)
	if !slices.Contains(m.refusals, hello.guest) {
		m.refusals = append(m.refusals[max(len(m.refusals)-recentRefusals, 0):], hello.guest)
		m.network.Refused++
		m.notify(fmt.Sprintf("refused %s: %v; still listening", d.from, differences))
	}
}

func (m *meeting) drop(d *datagram, signed bool) {
	m.network.DroppedBeforeMatch++
	if from := d.from.Addr(); !signed && len(m.strangers) < maxStrangers && !slices.Contains(m.strangers, from) {
		m.strangers = append(m.strangers, from)
		m.notify(fmt.Sprintf("dropping datagrams from %s that are not signed with this key: if that is the other player, your keys differ", from))
	}
}

// join says hello until the host gives its verdict.
func (m *meeting) join(ctx context.Context, host netip.AddrPort, wait time.Duration) error {
	m.local.kind, m.local.guest = kindHello, nonce(randomBytes(len(nonce{})))
	m.notify(fmt.Sprintf("connecting to %s as player %d", host, m.local.player))
	began, deadline := time.Now(), deadlineAfter(wait)
	var refusal error
	var challengedAt time.Time
	take := func(d *datagram) bool {
		answer, signed, ok := m.read(d, kindAnswer)
		switch {
		case !ok && m.earlyPlay(d):
		case !ok, answer.guest != m.local.guest:
			m.drop(d, signed)
		case answer.verdict == challenged && (answer.challenge != m.local.challenge || d.at.Sub(challengedAt) > staleChallenge):
			m.local.challenge, challengedAt = answer.challenge, d.at
			m.local.trip = uint32(d.at.Sub(began).Microseconds()) - answer.sent
			return false
		case answer.verdict != challenged:
			m.local.challenge = answer.challenge
			if differences := compare(&m.local, &answer); differences != nil {
				refusal = fmt.Errorf("%s refused the match: %w", host, differences)
			} else if answer.verdict == refused {
				refusal = fmt.Errorf("%s refused the match over a difference that this snesbench cannot see: use the same version", host)
			} else {
				m.agree(answer, host, d.at)
			}
			return false
		}
		return true
	}
	for time.Now().Before(deadline) {
		hello := m.local
		hello.sent = uint32(time.Since(began).Microseconds())
		if time.Since(challengedAt) > staleChallenge {
			hello.challenge = nonce{}
		}
		m.send(hello, host)
		err := m.socket.serve(ctx, time.Now().Add(helloInterval), take)
		if m.id != "" || refusal != nil || err != nil {
			return errors.Join(refusal, m.unlessAgreed(err))
		}
	}
	if _, err := m.socket.failures(); err != nil {
		return fmt.Errorf("%w: no answer from %s within %v: %w", ErrNobody, host, wait, err)
	}
	return fmt.Errorf("%w: no answer from %s within %v: check that it is listening, that its UDP port is open and that both sides have the same key, or give a longer --wait",
		ErrNobody, host, wait)
}

// earlyPlay reports a packet of a host whose acceptance is lost or late. It is
// no stranger's, and the host will repeat what it says.
func (m *meeting) earlyPlay(d *datagram) bool {
	_, ok := newSealer(m.derive(forPlay)).open(d.bytes())
	return ok
}

// repeated deals with this match's own greetings during play. A guest that says
// hello again has not had the answer.
func (m *meeting) repeated(d *datagram) bool {
	g, _, ok := m.read(d, m.remote.kind)
	if !ok || g.guest != m.local.guest {
		return false
	}
	m.network.GreetingsRepeated++
	if g.kind == kindHello {
		m.send(m.local, m.to)
	}
	return true
}

// deadlineAfter takes a wait of 0 as one without end.
func deadlineAfter(wait time.Duration) time.Time {
	const century = 100 * 365 * 24 * time.Hour
	if wait == 0 {
		wait = century
	}
	return time.Now().Add(wait)
}
