package udp

import (
	"encoding/hex"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"time"

	"github.com/snesbench/snesbench/pkg/rollback"
)

const (
	helloInterval = 100 * time.Millisecond
	// maxStrangers is how many senders of unsigned datagrams are reported.
	maxStrangers = 4
)

var (
	// ErrNobody says that the wait for the other peers ran out.
	ErrNobody = errors.New("no match")
	// ErrNoSeat says that the host has the same key, but no place for this peer.
	ErrNoSeat = errors.New("no seat")
)

// meeting is a handshake: hello, a challenge, hello with the challenge, a verdict.
// Each side has then signed a nonce that the other has just made, which no
// recording of an earlier match can do.
type meeting struct {
	socket    *socket
	key       Key
	settings  rollback.SessionSettings
	greetings *sealer
	notify    func(string)
	local     greeting
	network   Network
	strangers []netip.Addr

	// One of these is set, for the host or for a guest.
	door  *door
	guest *guest

	seat, arrival int
	contacts      []contact // by peer
	choices       []choices // by player, from 0
	// remote is the other side of a plain match, and match the host's nonce for any other.
	remote greeting
	match  nonce
	// These are set once the match begins.
	id    string
	start time.Time
}

// contact is how another peer is reached.
type contact struct {
	address      netip.AddrPort
	play, trails sealer
	heard        time.Time
}

func (c *contact) connect(address netip.AddrPort, key Key, nonces ...nonce) {
	c.address, c.play, c.trails = address, *newSealer(key.derive(forPlay, nonces...)), *newSealer(key.derive(forTrails, nonces...))
}

func (j *Job) newMeeting(socket *socket) *meeting {
	settings := j.Spec.SessionConfig().SessionSettings
	m := &meeting{
		socket: socket, key: j.Key, settings: settings, greetings: newSealer(j.Key.derive(forGreetings)), notify: j.Notify, seat: j.Player,
		contacts: make([]contact, 1+settings.Players+settings.Spectators), choices: make([]choices, settings.Players),
	}
	for i := range m.contacts { // until a seat is taken, nobody has its key
		m.contacts[i].connect(netip.AddrPort{}, keyOf(randomBytes(keySize)))
	}
	return m
}

// plain is a match of two players and nothing more, which every version can play.
func (m *meeting) plain() bool { return m.settings.Shape().IsZero() }

func (m *meeting) begun() bool { return m.id != "" }

func (m *meeting) name(peer int) string {
	if peer > m.settings.Players {
		return fmt.Sprintf("a spectator, peer %d", peer)
	}
	return fmt.Sprint("player ", peer)
}

func (m *meeting) send(sealer *sealer, g greeting, to netip.AddrPort) {
	m.socket.send(sealer.seal(g.encode()), to)
}

// readGreeting returns the greeting in a datagram, if it is signed and of the given kind.
func readGreeting(sealer *sealer, d *datagram, kind uint8) (g greeting, signed, ok bool) {
	content, signed := sealer.open(d.bytes())
	if signed {
		g, ok = parseGreeting(content)
	}
	return g, signed, ok && g.kind == kind
}

// agreeWithOne begins a plain match.
func (m *meeting) agreeWithOne(remote greeting, to netip.AddrPort, start time.Time) {
	m.remote, m.choices[remote.player-1] = remote, remote.choices()
	m.contacts[remote.player].connect(to, m.key, m.local.guest, m.local.challenge)
	m.match = nonce(m.key.derive(forMatchID, m.local.guest, m.local.challenge))
	m.begin(start)
}

func (m *meeting) begin(start time.Time) {
	m.start, m.id, m.network.Local = start, hex.EncodeToString(m.match[:]), m.socket.conn.LocalAddr().String()
	if other := m.counterpart(); other != 0 {
		m.network.Remote = m.contacts[other].address.String()
	}
}

// counterpart is the other side of a plain match, or else a guest's host, or else 0.
func (m *meeting) counterpart() int {
	switch {
	case m.plain():
		return int(m.remote.player)
	case m.guest != nil:
		return rollback.Host
	}
	return 0
}

// sender is the contact that a datagram names, which proves nothing yet. It may be nil.
func (m *meeting) sender(d *datagram) *contact {
	if peer := int(d.data[senderOffset]); d.size > senderOffset && peer < len(m.contacts) {
		return &m.contacts[peer]
	}
	return nil
}

// unlessAgreed lets an interruption wait for the match, which can say goodbye.
func (m *meeting) unlessAgreed(err error) error {
	if m.begun() {
		return nil
	}
	return err
}

// drop counts a datagram that comes before the match. Later ones are the session's to count.
func (m *meeting) drop(d *datagram, signed bool) {
	if m.begun() {
		return
	}
	m.network.DroppedBeforeMatch++
	if from := d.from.Addr(); !signed && len(m.strangers) < maxStrangers && !slices.Contains(m.strangers, from) {
		m.strangers = append(m.strangers, from)
		m.notify(fmt.Sprintf("dropping datagrams from %s that are not signed with this key: if that is the other player, your keys differ", from))
	}
}

// greet deals with a greeting that comes during play, and reports whether the datagram needs no more.
func (m *meeting) greet(d *datagram) bool {
	switch {
	case d.size <= kindOffset || d.data[kindOffset] > kindAnswer:
		return false
	case m.door != nil:
		return m.door.greet(d)
	}
	return m.guest.greet(d)
}

// remind has a host repeat what its guests have not acknowledged.
func (m *meeting) remind(now time.Time) {
	if m.door != nil && m.door.table != nil {
		m.door.table.remind(now)
	}
}

// deadlineAfter takes a wait of 0 as one without end.
func deadlineAfter(wait time.Duration) time.Time {
	const century = 100 * 365 * 24 * time.Hour
	if wait == 0 {
		wait = century
	}
	return time.Now().Add(wait)
}
