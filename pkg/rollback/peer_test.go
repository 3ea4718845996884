package rollback

import (
	"crypto/hmac"
	"crypto/sha256"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

func drawSettings(t *rapid.T) Settings {
	s := DefaultSettings(rapid.IntRange(1, 120).Draw(t, "frames"))
	s.PredictionLimit = rapid.IntRange(0, 12).Draw(t, "limit")
	s.ChecksumInterval = rapid.IntRange(0, 20).Draw(t, "checksum interval")
	s.SaveInterval = rapid.IntRange(0, 9).Draw(t, "save interval")
	s.Timeout = time.Minute
	s.Protocol.TickBound = rapid.Bool().Draw(t, "tick bound")
	s.Protocol.LooseChecksums = rapid.Bool().Draw(t, "loose checksums")
	return s
}

// Whatever happens to ticks and packets, the peers converge once the link heals.
func TestAnyScheduleConverges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		settings := drawSettings(t)
		var options [2]Options
		var inputs [2][]uint16
		var asked, compared [2]int
		for i := range options {
			inputs[i] = rapid.SliceOfN(rapid.Uint16Range(0, 5), settings.Frames, settings.Frames).Draw(t, "inputs")
			options[i].Source = SourceFunc(func(frame int) uint16 {
				if asked[i]++; frame != asked[i]-1 {
					t.Fatalf("request %d is for frame %d", asked[i], frame)
				}
				return inputs[i][frame]
			})
			options[i].Delay.Frames = rapid.IntRange(0, 5).Draw(t, "delay")
			options[i].Predictor, _ = NewPredictor(rapid.SampledFrom(PredictorNames()).Draw(t, "predictor"))
			options[i].Sink = telemetry.SinkFunc(func(r *telemetry.Record) error {
				switch {
				case r.Type == telemetry.TypeCompare:
					compared[i]++
				case r.Type == telemetry.TypeFrame && r.Depth > settings.PredictionLimit:
					t.Fatalf("frame %d has depth %d", r.Frame, r.Depth)
				case r.Type == telemetry.TypeConfirm && r.Inputs != [2]uint16{inputs[0][r.Frame], inputs[1][r.Frame]}:
					t.Fatalf("frame %d is confirmed with %v", r.Frame, r.Inputs)
				}
				return nil
			})
		}
		r := newRig(t, settings, options)
		for _, move := range rapid.SliceOfN(rapid.IntRange(0, 199), 50, 400).Draw(t, "moves") {
			r.disturb(move%2, move/2%10, move/20)
		}
		r.playOut()

		var want strictState
		for frame := range settings.Frames {
			want.advance([2]uint16{inputs[0][frame], inputs[1][frame]})
		}
		for i, side := range r.sides {
			if s := side.Status(); s.Outcome != telemetry.Completed || s.Checksum != want.hash || side.game.live != want {
				t.Fatalf("peer %d ended with %+v, want %016x", i+1, s, want.hash)
			}
			if all := planSlots(settings).checksums; compared[i] != all && !settings.Protocol.LooseChecksums {
				t.Fatalf("peer %d compared %d of %d checksums", i+1, compared[i], all)
			}
		}
	})
}

func (r *rig) disturb(side, action, n int) {
	switch s := r.sides[side]; {
	case action == 0:
		r.drop(side)
	case action == 1:
		_ = s.SetInputDelay(n)
	case action == 2 && len(s.flight) > 0: // early, and later a second time
		r.sides[1-side].Receive(r.now, s.flight[n%len(s.flight)])
	case action < 5:
		r.deliver(side)
	default:
		r.tick(side)
	}
}

func TestLongBacklogFitsAndDrains(t *testing.T) {
	settings := DefaultSettings(6000)
	settings.PredictionLimit, settings.ChecksumInterval, settings.Timeout = MaxPredictionLimit, 1, time.Hour
	restless := Options{Delay: Delay{Frames: MaxInputDelay}, Source: SourceFunc(func(frame int) uint16 { return uint16(frame) << 2 })}
	r := newRig(t, settings, [2]Options{restless, restless})
	largest := 0
	for range 2 * (MaxPredictionLimit + MaxInputDelay) {
		largest = max(largest, len(r.tick(0).Packets[0]))
		r.tick(1)
		r.drop(0)
		r.deliver(1)
	}
	if largest < MaxPacketSize-new(message).runSize() {
		t.Errorf("the largest packet has only %d bytes", largest)
	}
	r.playOut()
	for _, side := range r.sides {
		if s := side.Status(); s.Outcome != telemetry.Completed || side.session.links[0].ledger.agreed != settings.Frames {
			t.Errorf("ended with %+v", s)
		}
	}
}

type hmacSealer string

func (key hmacSealer) Tag(packet []byte) [TagSize]byte {
	mac := hmac.New(sha256.New, []byte(key))
	mac.Write(packet)
	return [TagSize]byte(mac.Sum(nil))
}

func TestBadPacketsAreDroppedAndCounted(t *testing.T) {
	r := newRig(t, DefaultSettings(10), [2]Options{{Sealer: hmacSealer("key")}, {Sealer: hmacSealer("key")}})
	good := slices.Clone(r.tick(0).Packets[0])
	peer := r.sides[1]
	bad := [][]byte{nil, good[:len(good)-1], r.tick(1).Packets[0], seal(hmacSealer("other"), slices.Clone(good[:len(good)-TagSize]))}
	for bit := range len(good) * 8 {
		flipped := slices.Clone(good)
		flipped[bit/8] ^= 1 << (bit % 8)
		bad = append(bad, flipped)
	}
	for _, packet := range bad {
		peer.Receive(0, packet)
	}
	if peer.session.engine.known != 0 {
		t.Fatal("a bad packet delivered an input")
	}
	peer.Receive(0, good)
	peer.Receive(0, good)
	if got := peer.session.links[0].totals; got.PacketsRejected != int64(len(bad)) || got.PacketsReceived != 1 || got.PacketsDuplicate != 1 {
		t.Errorf("after %d bad packets and a good one twice: %+v", len(bad), got)
	}
}

func TestSequencesAdmitEachOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var s sequences
		seen, highest := map[int]bool{}, -1
		for _, step := range rapid.SliceOf(rapid.IntRange(-9, 9)).Draw(t, "steps") {
			n := max(highest+step*sequenceWindow/8, 0)
			fresh, newest := s.admit(uint32(n))
			if fresh != (!seen[n] && n > highest-sequenceWindow) || newest != (n > highest) {
				t.Fatalf("%d after %d: fresh %t, newest %t", n, highest, fresh, newest)
			}
			seen[n], highest = true, max(highest, n)
		}
	})
}

// Over UDP the two clocks have nothing in common, and the stamps wrap.
func TestTimeSyncIgnoresClockOffset(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		offset, origin := stamp(rapid.Uint32().Draw(t, "offset")), stamp(rapid.Uint32().Draw(t, "origin"))
		const oneWay, lead = 40_000, 7_000
		sync := timeSync{heard: true, remoteOrigin: origin + lead + offset, remoteTransit: oneWay + offset}
		for i := range stamp(100) {
			sync.sample(oneWay - offset + i%2*2000 - 1000)
		}
		if got := sync.lead(origin); (got - lead*time.Microsecond).Abs() > 5*time.Microsecond {
			t.Fatalf("lead %v", got)
		}
	})
}

func TestPacerDoesNotDrift(t *testing.T) {
	const ticks = 216_000
	rate := clock.NTSC.FrameRate()
	p := newPacer(rate, 0, 1)
	for range ticks {
		p.begin(p.due.Add(3 * time.Millisecond))
		p.schedule(0)
	}
	if want := clock.Time(rate.Span(ticks)); p.due != want {
		t.Errorf("due at %d, want %d", p.due, want)
	}
}

func TestSummaryReachesTheOtherPeer(t *testing.T) {
	settings := DefaultSettings(25)
	settings.Protocol.SummaryInterval = 10
	r := newRig(t, settings, [2]Options{})
	r.playOut()
	if got := r.sides[1].RemoteSummary(); got.Frame != 20 || got.Rollbacks == 0 {
		t.Errorf("%+v", got)
	}
}

func TestTickErrors(t *testing.T) {
	full := errors.New("disk full")
	r := newRig(t, DefaultSettings(5), [2]Options{{Sink: telemetry.SinkFunc(func(*telemetry.Record) error { return full })}})
	if _, err := r.sides[0].Tick(0, nil); !errors.Is(err, full) {
		t.Errorf("a failing sink gave %v", err)
	}
	if _, err := r.sides[1].Tick(0, []uint64{1}); err == nil {
		t.Error("a checksum that nobody asked for was accepted")
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	for name, spoil := range map[string]func(*Settings, *Options){
		"frames":            func(s *Settings, _ *Options) { s.Frames = 0 },
		"frame rate":        func(s *Settings, _ *Options) { s.Rate = clock.Rate{} },
		"prediction limit":  func(s *Settings, _ *Options) { s.PredictionLimit = -1 },
		"checksum interval": func(s *Settings, _ *Options) { s.ChecksumInterval = -1 },
		"save interval":     func(s *Settings, _ *Options) { s.SaveInterval = MaxSaveInterval + 1 },
		"time-out":          func(s *Settings, _ *Options) { s.Timeout = 0 },
		"input delay":       func(_ *Settings, o *Options) { o.Delay.Frames = MaxInputDelay + 1 },
		"delay change":      func(_ *Settings, o *Options) { o.Delay.Changes = []DelayChange{{At: 9}, {At: 9}} },
		"player":            func(_ *Settings, o *Options) { o.Player = 0 },
		"source":            func(_ *Settings, o *Options) { o.Source = nil },
		"skew":              func(_ *Settings, o *Options) { o.SkewPPM = -million },
	} {
		s, o := DefaultSettings(1), Options{Player: 1, Source: SourceFunc(nil)}
		spoil(&s, &o)
		if _, err := NewPeer(s, o); err == nil || !strings.Contains(err.Error(), name) {
			t.Errorf("%s: %v", name, err)
		}
	}
}
