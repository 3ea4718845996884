package rollback

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// A stint is one stay of a peer in the match. Its number is the session's Arrival,
// and below that, how often the session has joined again by itself.
const (
	arrivalShift = 16
	maxArrival   = 1<<arrivalShift - 1
)

// SessionOptions is what belongs to one peer alone.
type SessionOptions struct {
	// Peer is this peer's number, from 1.
	Peer int
	// Input fills in a player's input, which starts as zeros. Frames are asked for
	// once each and in order, but for those that pass while the player is away.
	Input func(frame int, input []uint16)
	Delay Delay
	// Predictor makes what guesses one word of another player's input. Where it or
	// its result is nil, the last word is repeated.
	Predictor func(player, word int) Predictor
	// Sealer gives the sealer of the link with another peer. A key of its own for
	// each link keeps one peer from speaking for another. Where it or its result
	// is nil, the tag is a checksum, which keeps nobody out.
	Sealer func(peer int) Sealer
	// States lets the peer give or take a state. It is called within Tick, so the
	// game must have run the earlier batches by then.
	States StateFiler
	// Arrival is 0 for a peer that is there from the start. For one that comes late
	// or is restarted, it is higher than in any earlier session of that peer.
	Arrival int

	// These are as in [Options].
	Sink    telemetry.Sink
	Start   clock.Time
	SkewPPM int64
	CatchUp int
}

func (o *SessionOptions) validate(settings *SessionSettings) error {
	switch {
	case o.Input == nil && o.Peer <= settings.Players:
		return errors.New("a player needs a source of inputs")
	case o.SkewPPM <= -million || o.SkewPPM > million:
		return fmt.Errorf("clock skew %d ppm: it must be above -%d and at most %[2]d", o.SkewPPM, million)
	case o.Arrival == 0:
	case o.Peer == Host:
		return errors.New("the host cannot join late or come back")
	case o.States == nil:
		return fmt.Errorf("peer %d cannot join a match in progress: its game cannot import a state", o.Peer)
	case o.Peer <= settings.Players && settings.DropAfter == 0:
		return fmt.Errorf("player %d cannot come back to a match that drops nobody", o.Peer)
	}
	if settings.Resync && o.States == nil {
		return errors.New("resync needs a game that can export and import its state")
	}
	return cmp.Or(o.Delay.Validate(), inRange("peer", o.Peer, 1, settings.Players+settings.Spectators),
		inRange("arrival", o.Arrival, 0, maxArrival), inRange("catch-up", o.CatchUp, 0, MaxFrames))
}

// Packet is a datagram and the peer that it is for.
type Packet struct {
	To   int
	Data []byte
}

// SessionStep is what a tick asks of its driver: send the packets, then have the
// game run the batch. It is valid until the next tick.
type SessionStep struct {
	Packets []Packet
	Batch   Batch
	// Checksums is how many of the operations return one.
	Checksums int
}

// Session is one peer of a match: a player or a spectator. Its driver calls Receive
// with each packet and Tick at NextWake, with times that never go backwards, from
// one goroutine at a time. docs/internals/sessions.md explains the protocol.
type Session struct {
	settings SessionSettings
	peer     int
	stint    uint32
	states   StateFiler

	links   []*link // in order of peer, so a guest's first is to the host
	linkTo  [1 + MaxPlayers + MaxSpectators]*link
	slowest *link
	roster  roster

	engine   engine
	journal  journal
	tally    tally
	mismatch *Mismatch
	pacer    pacer
	ending   ending
	step     SessionStep
	in       receiver
	out      sender

	request   uint32    // how many states this stint has asked for
	download  *download // the one that it waits for
	soundFrom int       // the checksums from this index on follow the last one taken
	shared    *snapshot // the host's latest for spectators

	delay         Delay
	nextAutoDelay int

	clearUntil int // what lastFrame last gave; it only rises

	ticks     int64
	origin    stamp
	busyUntil clock.Time
	// Without prediction a tick that lacks an input waits for it until the next
	// tick, and only then counts as a stall. resumeAt is when the input came.
	waiting  bool
	resumeAt clock.Time
}

// NewSession returns a peer whose first tick is due at options.Start.
func NewSession(settings SessionSettings, options SessionOptions) (*Session, error) {
	if err := cmp.Or(settings.Validate(), options.validate(&settings)); err != nil {
		return nil, err
	}
	s := &Session{
		settings: settings, peer: options.Peer, stint: uint32(options.Arrival) << arrivalShift,
		states: options.States, delay: options.Delay, resumeAt: clock.Never,
	}
	s.delay.Changes = append([]DelayChange(nil), s.delay.Changes...)
	shape := settings.Shape()
	s.in.message.shape, s.out.message.shape = shape, shape
	s.journal.sink, s.journal.wide = options.Sink, !shape.IsZero()
	s.journal.record.Peer, s.journal.record.Time = s.peer, options.Start
	s.pacer = newPacer(settings.Rate, options.SkewPPM, max(options.CatchUp, 1))
	s.pacer.due = options.Start
	s.setUpEngine(&options)
	s.setUpLinks(&options)
	switch {
	case options.Arrival > 0:
		s.startJoining()
	case !s.spectates(s.peer):
		s.setPlaying(true)
	}
	return s, nil
}

func (s *Session) setUpEngine(options *SessionOptions) {
	e, settings := &s.engine, s.settings
	if s.spectates(s.peer) {
		settings.PredictionLimit, s.delay = 0, Delay{}
	}
	s.step.Batch.Stride = settings.Players * settings.InputWords
	*e = engine{
		seat: s.peer - 1, width: settings.InputWords, plan: planSlots(settings.Settings), neverPredict: settings.NeverPredict,
		source: options.Input, journal: &s.journal, bugs: plant(), queues: make([]queue, settings.Players),
		delay: s.delay.Frames, wrong: noFrame, batch: &s.step.Batch, stride: s.step.Batch.Stride,
	}
	e.words, e.used = make([]uint16, history*e.stride), make([]uint16, history*e.stride)
	e.keptFrames = make([]int, e.plan.kept)
	s.tally.sums = make([]uint64, ledgerSize(&e.plan))
	for seat := range e.queues {
		q := &e.queues[seat]
		for word := range e.width {
			var predictor Predictor
			if options.Predictor != nil && seat != e.seat && !s.spectates(s.peer) {
				predictor = options.Predictor(seat+1, word)
			}
			if predictor == nil {
				predictor = new(repeatLast)
			}
			q.predictors = append(q.predictors, predictor)
		}
	}
}

func (s *Session) setUpLinks(options *SessionOptions) {
	for peer := 1; peer <= s.settings.Players+s.settings.Spectators; peer++ {
		withHost := peer == Host || s.peer == Host
		if peer == s.peer || !withHost && s.spectates(max(peer, s.peer)) {
			continue
		}
		l := &link{peer: peer, withHost: withHost}
		if options.Sealer != nil {
			l.sealer = options.Sealer(peer)
		}
		if l.sealer == nil {
			l.sealer = checksumSealer{}
		}
		l.connect(0, 0, options.Start)
		if withHost {
			s.openLedger(l, 0)
		}
		s.links, s.linkTo[peer] = append(s.links, l), l
	}
	s.slowest = s.links[0]
}

func (s *Session) spectates(peer int) bool { return peer > s.settings.Players }

// link is nil for a peer that this one does not talk to.
func (s *Session) link(peer int) *link {
	if peer < 0 || peer >= len(s.linkTo) {
		return nil
	}
	return s.linkTo[peer]
}

func (s *Session) setPlaying(playing bool) {
	e := &s.engine
	e.playing, e.limit = playing, 0
	if playing {
		e.limit = s.settings.PredictionLimit
	}
	if !s.spectates(s.peer) {
		e.setLocal(e.seat, playing)
	}
}

// Opening reads and returns the local inputs of the frames below the input delay.
// Call it before the first tick, and give the result to each other player's Open,
// as a handshake can. If that is not done, they travel in the first packets.
func (s *Session) Opening() []uint16 {
	e := &s.engine
	if !e.playing {
		return nil
	}
	e.file(e.delay)
	inputs := []uint16{}
	for frame := range min(e.filed, e.delay) {
		inputs = append(inputs, e.words[e.place(e.seat, frame):][:e.width]...)
	}
	return inputs
}

// Open takes another player's Opening. A peer with a longer input delay than the
// host's moves its first tick later by half of the difference.
func (s *Session) Open(player int, inputs []uint16) {
	e, l := &s.engine, s.link(player)
	if l == nil || !e.playing || s.spectates(player) {
		return
	}
	frames := len(inputs) / e.width
	s.openBalance(l, frames)
	for frame := range frames {
		e.learn(player-1, frame, frame+1, inputs[frame*e.width:][:e.width])
	}
	if s.settings.Protocol.NeutralStart {
		e.guessFrom = frames + 1
	}
}

// NextWake is when Tick should be called next, which may have passed. Receive can
// bring it forward. It is clock.Never once the peer has nothing left to do.
func (s *Session) NextWake() clock.Time {
	if s.ending.closed {
		return clock.Never
	}
	return max(min(s.pacer.due, s.resumeAt), s.busyUntil)
}

// Charge says that the last step kept the peer busy for d of virtual time, which
// holds up the next tick. A driver in real time has no need of it.
func (s *Session) Charge(d time.Duration) {
	s.busyUntil = s.now().Add(d)
	s.journal.totals.Busy += d
}

func (s *Session) now() clock.Time { return s.journal.record.Time }

// Saved lists the latest checksummed states that the game still holds, oldest
// first. They are confirmed, so after a desync they are the ones to compare.
func (s *Session) Saved() []Saved { return s.engine.saved() }

// ReportTotals writes the running totals to the sink. The peer does so once a
// second; the driver does so once more before it writes the end.
func (s *Session) ReportTotals(now clock.Time) error {
	s.journal.record.Time = now
	s.journal.report(s.links)
	return s.journal.err
}
