package rollback

import (
	"errors"
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Options is what belongs to one peer alone. Player and Source are required.
type Options struct {
	// Player is 1 or 2.
	Player int
	Source Source
	Delay  Delay
	// Predictor guesses the other player. The default repeats the last input.
	Predictor Predictor
	// Sealer signs packets. The default is a checksum, which keeps nobody out.
	Sealer Sealer
	// Sink, if any, gets every record but the end, which is the driver's to write.
	Sink telemetry.Sink
	// Start is the time of the first tick.
	Start clock.Time
	// SkewPPM makes the ticks that many parts in a million faster, or slower if negative.
	SkewPPM int64
	// CatchUp is how many ticks of lateness are made up by running the next ones
	// sooner. The default is 1. A host with a coarse timer wants a few more.
	CatchUp int
}

// Step is what a tick asks of its driver: send the packets, then have the game
// run the operations. Both are valid until the next tick.
type Step struct {
	Packets [][]byte
	Ops     []Op
	// Checksums is how many of the operations return one.
	Checksums int
}

// Peer is one side of a match of two players: a [Session] with simpler types. Its
// driver calls Receive with each packet and Tick at NextWake, with times that never
// go backwards, from one goroutine at a time.
type Peer struct {
	session *Session
	other   int
	packets [][]byte
}

// NewPeer returns a peer whose first tick is due at options.Start.
func NewPeer(settings Settings, options Options) (*Peer, error) {
	if options.Source == nil {
		return nil, errors.New("a peer needs a source of inputs")
	}
	if err := inRange("player", options.Player, 1, 2); err != nil {
		return nil, err
	}
	session, err := NewSession(SessionSettings{Settings: settings, Players: 2, InputWords: 1}, SessionOptions{
		Peer: options.Player, Delay: options.Delay, Sink: options.Sink,
		Start: options.Start, SkewPPM: options.SkewPPM, CatchUp: options.CatchUp,
		Input:     func(frame int, input []uint16) { input[0] = options.Source.Input(frame) },
		Predictor: func(int, int) Predictor { return options.Predictor },
		Sealer:    func(int) Sealer { return options.Sealer },
	})
	if err != nil {
		return nil, err
	}
	return &Peer{session: session, other: 3 - options.Player}, nil
}

// Opening reads and returns the local inputs of the frames below the input delay.
// Call it before the first tick, and give the result to the other peer's Open,
// as a handshake can. If that is not done, they travel in the first packets.
func (p *Peer) Opening() []uint16 { return p.session.Opening() }

// Open takes the other peer's Opening. If this peer has the longer input delay,
// its first tick moves later by half of the difference.
func (p *Peer) Open(inputs []uint16) { p.session.Open(p.other, inputs) }

// Tick is [Session.Tick].
func (p *Peer) Tick(now clock.Time, sums []uint64) (Step, error) {
	step, err := p.session.Tick(now, sums)
	p.packets = p.packets[:0]
	for _, packet := range step.Packets {
		p.packets = append(p.packets, packet.Data)
	}
	return Step{Packets: p.packets, Ops: step.Batch.Ops, Checksums: step.Checksums}, err
}

// RemoteSummary returns the other peer's latest figures.
func (p *Peer) RemoteSummary() Summary { return p.session.RemoteSummary(p.other) }

// Receive is [Session.Receive].
func (p *Peer) Receive(now clock.Time, packet []byte) (authentic bool) {
	return p.session.Receive(now, packet)
}

// NextWake is [Session.NextWake].
func (p *Peer) NextWake() clock.Time { return p.session.NextWake() }

// Charge is [Session.Charge].
func (p *Peer) Charge(d time.Duration) { p.session.Charge(d) }

// SetInputDelay is [Session.SetInputDelay].
func (p *Peer) SetInputDelay(frames int) error { return p.session.SetInputDelay(frames) }

// Status is [Session.Status].
func (p *Peer) Status() Status { return p.session.Status() }

// Ended is [Session.Ended].
func (p *Peer) Ended() bool { return p.session.Ended() }

// Interrupt is [Session.Interrupt].
func (p *Peer) Interrupt() { p.session.Interrupt() }

// Saved is [Session.Saved].
func (p *Peer) Saved() []Saved { return p.session.Saved() }

// ReportTotals is [Session.ReportTotals].
func (p *Peer) ReportTotals(now clock.Time) error { return p.session.ReportTotals(now) }
