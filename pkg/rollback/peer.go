package rollback

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// totalsInterval is the number of ticks between records of the running totals.
const totalsInterval = 60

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

// Peer is one side of a match. Its driver calls Receive with each packet and Tick
// at NextWake, with times that never go backwards, from one goroutine at a time.
type Peer struct {
	settings Settings
	sealer   Sealer
	journal  journal
	ledger   ledger
	pacer    pacer
	sync     timeSync
	balance  balance
	rtt      roundTrip
	in       receiver
	out      sender
	ending   ending

	delay         Delay
	nextAutoDelay int

	ticks     int64
	origin    stamp
	busyUntil clock.Time
	// Without prediction a tick that lacks an input waits for it until the next
	// tick, and only then counts as a stall. resumeAt is when the input came.
	waiting  bool
	resumeAt clock.Time

	engine engine
}

// NewPeer returns a peer whose first tick is due at options.Start.
func NewPeer(settings Settings, options Options) (*Peer, error) {
	if options.Source == nil {
		return nil, errors.New("a peer needs a source of inputs")
	}
	if options.SkewPPM <= -million || options.SkewPPM > million {
		return nil, fmt.Errorf("clock skew %d ppm: it must be above -%d and at most %[2]d", options.SkewPPM, million)
	}
	if err := cmp.Or(settings.Validate(), options.Delay.Validate(),
		inRange("player", options.Player, 1, 2), inRange("catch-up", options.CatchUp, 0, MaxFrames)); err != nil {
		return nil, err
	}
	p := &Peer{settings: settings, sealer: options.Sealer, delay: options.Delay, resumeAt: clock.Never}
	p.delay.Changes = slices.Clone(p.delay.Changes)
	if p.sealer == nil {
		p.sealer = checksumSealer{}
	}
	p.journal.sink, p.journal.record.Peer = options.Sink, options.Player
	p.pacer = newPacer(settings.Rate, options.SkewPPM, max(options.CatchUp, 1))
	p.pacer.due, p.balance.announce = options.Start, true

	e := &p.engine
	e.side, e.source, e.predictor = options.Player-1, options.Source, options.Predictor
	if e.predictor == nil {
		e.predictor = new(repeatLast)
	}
	e.plan, e.limit, e.neverPredict = planSlots(settings), settings.PredictionLimit, settings.NeverPredict
	e.journal, e.bugs = &p.journal, plant()
	e.delay, e.wrong, e.keptFrames = options.Delay.Frames, noFrame, make([]int, e.plan.kept)
	p.ledger = newLedger(&e.plan, &p.journal, settings.Protocol.LooseChecksums, e.bugs)
	return p, nil
}

// Opening reads and returns the local inputs of the frames below the input delay.
// Call it before the first tick, and give the result to the other peer's Open,
// as a handshake can. If that is not done, they travel in the first packets.
func (p *Peer) Opening() []uint16 {
	p.engine.file(p.engine.delay)
	return slices.Clone(p.engine.local[:min(p.engine.filed, p.engine.delay)])
}

// Open takes the other peer's Opening. If this peer has the longer input delay,
// its first tick moves later by half of the difference.
func (p *Peer) Open(inputs []uint16) {
	p.openBalance(len(inputs))
	for frame, input := range inputs {
		p.engine.learn(frame, frame+1, input)
	}
	if p.settings.Protocol.NeutralStart {
		p.engine.guessFrom = len(inputs) + 1
	}
}

// NextWake is when Tick should be called next, which may have passed. Receive can
// bring it forward. It is clock.Never once the peer has nothing left to do.
func (p *Peer) NextWake() clock.Time {
	if p.ending.closed {
		return clock.Never
	}
	return max(min(p.pacer.due, p.resumeAt), p.busyUntil)
}

// Charge says that the last step kept the peer busy for d of virtual time, which
// holds up the next tick. A driver in real time has no need of it.
func (p *Peer) Charge(d time.Duration) {
	p.busyUntil = p.journal.record.Time.Add(d)
	p.journal.totals.Busy += d
}

// Tick advances the peer. sums is what the game returned for the last step.
// Before NextWake the step is empty. An error is the sink's, or a wrong number of
// checksums; a match that fails is not an error, but an outcome in Status.
func (p *Peer) Tick(now clock.Time, sums []uint64) (Step, error) {
	e := &p.engine
	if want := e.hashed - p.ledger.taken; len(sums) != want {
		return Step{}, wrongChecksumCount(len(sums), want)
	}
	p.journal.record.Time = now
	e.ops = e.ops[:0]
	p.out.reset()
	for _, sum := range sums {
		p.ledger.addLocal(sum)
	}
	switch {
	case now < p.NextWake():
	case now < p.pacer.due:
		p.waiting, p.resumeAt = false, clock.Never
		if p.ending.outcome == "" {
			p.show()
			e.settle()
		}
	default:
		p.tick(now)
	}
	return Step{Packets: p.out.packets, Ops: e.ops, Checksums: e.hashed - p.ledger.taken}, p.journal.err
}

func (p *Peer) tick(now clock.Time) {
	if p.ticks == 0 {
		p.journal.start(p.engine.delay, p.pacer.period)
		p.ending.lastProgress = now
	}
	p.ticks++
	p.rebalance()
	p.origin = p.pacer.begin(now) - stamp(p.lag()/time.Microsecond)
	if p.waiting {
		p.journal.stall(p.engine.frame)
		p.waiting, p.resumeAt = false, clock.Never
	}
	p.readInbox(now)
	p.judge()
	if p.ending.leaving {
		p.sayGoodbye(now)
	} else {
		p.play(now)
		p.watchProgress(now)
	}
	if p.ticks%totalsInterval == 0 {
		p.journal.report()
	}
	switch protocol := &p.settings.Protocol; {
	case protocol.DoubleFirstTick && p.ticks == 1:
	case protocol.NoTimeSync:
		p.pacer.schedule(0)
	default:
		p.pacer.schedule(p.sync.lead(p.origin))
	}
}

func (p *Peer) play(now clock.Time) {
	e, protocol := &p.engine, &p.settings.Protocol
	e.repair()
	if e.finished() {
		e.settle()
		p.sendInputs(now)
		return
	}
	p.updateDelay()
	stalled := p.blocked()
	// With no delay and no prediction, each side waits for the other's input
	// for this very frame: that one must go out, stalled or not.
	mustFile := e.limit == 0 && e.filed <= e.frame
	if !stalled || mustFile || !protocol.SilentStalls && !e.bugs.silentStalls() {
		e.file(e.frame + e.delay + 1)
		if e.filed > p.out.sent || p.ticks%p.rtt.repeatEvery() == 0 {
			p.sendInputs(now)
		}
	}
	switch {
	case !stalled:
		p.show()
		p.sendExtras(now)
	case e.limit == 0 && !protocol.TickBound:
		p.waiting = true
	default:
		p.journal.stall(e.frame)
	}
	e.settle()
}

func (p *Peer) blocked() bool {
	return p.engine.windowFull() || p.engine.frame >= p.ledger.lastFrame()
}

func (p *Peer) show() {
	p.engine.show()
	p.pacer.position += p.pacer.period
}

// Saved lists the latest checksummed states that the game still holds, oldest
// first. They are confirmed, so after a desync they are the ones to compare.
func (p *Peer) Saved() []Saved { return p.engine.saved() }

// ReportTotals writes the running totals to the sink. The peer does so once a
// second; the driver does so once more before it writes the end.
func (p *Peer) ReportTotals(now clock.Time) error {
	p.journal.record.Time = now
	p.journal.report()
	return p.journal.err
}
