package udp

import (
	"bytes"
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/rollback"
)

func TestBothSidesHearWhatDiffersAndTheHostListensOn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, refusals := newNetwork(), 0
		n.lose = func(p packet) bool { // the first of each refusal
			const verdictAt = 5
			if p.kind() != kindAnswer || verdict(p.data[verdictAt]) != refused {
				return false
			}
			refusals++
			return refusals%2 == 1
		}
		host := n.side(t, hostAddress).start(t.Context())
		changes := map[string]func(*side){
			"--frames is 90 here and 180 there; --prediction-limit is 3 here and 8 there": func(s *side) { s.Spec.Frames, s.Spec.PredictionLimit = 90, 3 },

			"--protocol is backstep here and default there": func(s *side) { s.Spec.Protocol = spec.BackstepProtocol },
			"--checksum-interval is 1 here and 60 there":    func(s *side) { s.Spec.ChecksumInterval = 1 },
			"--save-interval is 2 here and 1 there":         func(s *side) { s.Spec.SaveInterval = 2 },
			"--player, which must differ, is 1 here":        func(s *side) { s.Player = 1 },
			"the kind of game is snes here and arena there": func(s *side) { s.Spec.Game.Kind = "snes" },
			"the machine revision is 99 here":               func(s *side) { s.Spec.Game.Revision = 99 },
			"the ROM is ab (X?[2J) here":                    func(s *side) { s.Spec.Game.ROMSHA256, s.Spec.Game.Title = "ab", "X\x1b[2J" },
			"the region is pal here and ntsc there":         func(s *side) { s.Spec.Game.Region = "pal" },
			"the starting state is cd here and none there":  func(s *side) { s.Spec.Game.StateSHA256 = "cd" },
			"the cartridge RAM is ef here and none there":   func(s *side) { s.Spec.Game.SRAMSHA256 = "ef" },
		}
		for want, change := range changes {
			guest := n.side(t, otherAddress)
			change(guest)
			playOut(guest)
			_, differ := errors.AsType[Differences](guest.err)
			if _, noFolder := os.Stat(guest.Folder); !differ || !strings.Contains(guest.err.Error(), want) || noFolder == nil {
				t.Errorf("got %v, want %q and no folder", guest.err, want)
			}
			synctest.Wait()
			if what, _, _ := strings.Cut(want, " is "); host.timesTold(what) != 1 {
				t.Errorf("the host was not told of %s once: %q", what, host.told)
			}
		}
		mustAgree(host, n.side(t, guestAddress).start(t.Context()))
		if got := host.result.Network.Refused; got != int64(len(changes)) {
			t.Errorf("%d refusals counted", got)
		}
	})
}

func TestAnotherVersionIsNamedAlone(t *testing.T) {
	job := Job{Player: 1}
	job.Spec = spec.New(arena, 1)
	ours := fixtures.Must(job.introduce(1, nil))
	theirs, ok := parseGreeting((&greeting{version: 9, kind: kindHello, player: 2}).encode())
	if got := compare(&ours, &theirs).Error(); !ok || got != "the protocol version is 1 here and 9 there" {
		t.Error(got)
	}
}

func TestEveryLostGreetingIsRepeated(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, seen := newNetwork(), map[[3]byte]int{}
		n.lose = func(p packet) bool {
			if p.kind() > kindAnswer {
				return false
			}
			g, _ := parseGreeting(p.data[:len(p.data)-rollback.TagSize])
			step := [3]byte{g.kind, byte(g.verdict), min(g.challenge[0]|g.challenge[1]|g.challenge[2]|g.challenge[3], 1)}
			seen[step]++
			return seen[step] <= 2
		}
		host, guest := n.pair(t)
		playOut(host, guest)
		mustAgree(host, guest)
		if len(seen) != 4 || host.result.Network.GreetingsRepeated != 2 || guest.result.Network.DroppedBeforeMatch != 0 || len(guest.told) != 2 {
			t.Errorf("steps %v, host %+v, guest %+v %q", seen, host.result.Network, guest.result.Network, guest.told)
		}
	})
}

func TestOnALongLinkBothSidesStartTogether(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork()
		n.delay = 120 * time.Millisecond
		host, guest := n.pair(t)
		playOut(host, guest)
		mustAgree(host, guest)
		for _, s := range []*side{host, guest} {
			if f := s.figures(); f.Stalls+int(f.PacketsRejected) != 0 {
				t.Errorf("player %d: %d stalls, %d packets rejected", s.Player, f.Stalls, f.PacketsRejected)
			}
		}
	})
}

func TestAGuestOutlastsAHostThatIsRestarted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork()
		first, guest := n.pair(t)
		first.Wait = 7 * time.Millisecond // time enough to challenge, and no more
		guest.start(t.Context())
		playOut(first)
		mustAgree(n.side(t, hostAddress).start(t.Context()), guest)
	})
}

func TestTheWaitEndsAndAWrongKeyIsHinted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, began := newNetwork(), time.Now()
		n.lose = func(p packet) bool {
			if p.from == hostAddress {
				t.Error("the host answered a stranger")
			}
			return false
		}
		host, guest := n.pair(t)
		host.Wait, guest.Wait, guest.Key = 5*time.Second, 2*time.Second, keyOf(randomBytes(keySize))
		playOut(host, guest)
		for _, s := range []*side{host, guest} {
			if !errors.Is(s.err, ErrNobody) || s.ended.Sub(began) != s.Wait {
				t.Errorf("after %v: %v", s.ended.Sub(began), s.err)
			}
		}
		if host.timesTold("your keys differ") != 1 || !strings.Contains(host.err.Error(), "20 datagrams dropped") {
			t.Errorf("%q, %v", host.told, host.err)
		}
	})
}

func TestAnEndlessWaitCanBeInterrupted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		host := newNetwork().side(t, hostAddress)
		host.Wait = 0
		host.start(ctx)
		time.Sleep(24 * time.Hour)
		if cancel(); !errors.Is(host.wait().err, context.Canceled) {
			t.Error(host.err)
		}
	})
}

func TestAnEarlierMatchCannotBeReplayed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n := newNetwork()
		var tape []packet
		n.lose = func(p packet) bool { tape = append(tape, p); return false }
		host, guest := n.pair(t, "seed=1")
		playOut(host, guest)
		earlier, toHost := host.result.MatchID, int64(0)
		for _, p := range tape {
			if len(p.data) > rollback.MaxPacketSize || bytes.Contains(p.data, testKey.secret()[:8]) {
				t.Errorf("a datagram of %d bytes is too long or holds the key", len(p.data))
			}
			if p.to == hostAddress {
				toHost++
			}
		}
		replay := func() {
			for _, p := range tape {
				n.deliver(p)
			}
			time.Sleep(time.Second)
		}

		// Each side hears it all once while it waits alone, and once in play.
		alone := newNetwork()
		n, guest = alone, alone.side(t, guestAddress).start(t.Context())
		replay()
		cut := true
		n.mutex.Lock()
		n.lose = func(p packet) bool { return cut }
		n.mutex.Unlock()
		host = n.side(t, hostAddress).start(t.Context())
		replay()
		n.mutex.Lock()
		cut = false
		n.mutex.Unlock()
		time.Sleep(time.Second)
		replay()

		mustAgree(host, guest)
		toGuest := int64(len(tape)) - toHost
		got := [4]int64{host.result.Network.DroppedBeforeMatch, host.figures().PacketsRejected, guest.result.Network.DroppedBeforeMatch, guest.figures().PacketsRejected}
		// The first hello is only a question, and gets a challenge that the tape cannot meet.
		if want := [4]int64{toHost - 1, toHost, 2 * toGuest, toGuest + 1}; got != want || host.result.MatchID == earlier {
			t.Errorf("dropped %v, want %v; match %s after %s", got, want, host.result.MatchID, earlier)
		}
		if want := simulated(t, host.Job.Job); host.result.FinalChecksum != want {
			t.Errorf("the replay changed the match")
		}
	})
}

func TestRepeatsReflectionsAndJunkAreCounted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		n, began, random := newNetwork(), time.Now(), rand.NewChaCha8([32]byte{})
		var copies int64
		n.lose = func(p packet) bool {
			if p.kind() <= kindAnswer {
				n.deliver(packet{p.to, p.from, p.data})
			}
			if age := time.Since(began); p.from != guestAddress || age < time.Second || age > 2*time.Second {
				return false
			}
			copies++
			junk, flipped := make([]byte, random.Uint64()%2000), bytes.Clone(p.data)
			_, _ = random.Read(junk)
			flipped[random.Uint64()%uint64(len(flipped))] ^= 1
			for _, data := range [][]byte{p.data, junk, flipped, p.data[:len(p.data)-1], {}} {
				n.deliver(packet{otherAddress, hostAddress, data})
			}
			n.deliver(packet{hostAddress, guestAddress, p.data})
			return false
		}
		host, guest := n.pair(t)
		playOut(host, guest)
		mustAgree(host, guest)
		dropped := func(s *side) int64 { return s.figures().PacketsRejected + s.result.Network.DroppedBeforeMatch }
		const ownGreetings = 2
		if copies < 60 || host.figures().PacketsDuplicate != copies || dropped(host) != 4*copies+ownGreetings || dropped(guest) != copies+ownGreetings {
			t.Errorf("of %d copies: host %+v, guest %+v", copies, host.figures().Totals, guest.figures().Totals)
		}
	})
}
