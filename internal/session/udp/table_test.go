package udp

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/snesbench/snesbench/internal/fixtures"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/games"
	"github.com/snesbench/snesbench/internal/store/rundir"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

func arenaOf(players int) *sim.Game {
	return fixtures.Must(games.Open(sim.Source{Kind: sim.Arena, Players: players}))
}

// party makes the peers of one match, each at a new address. The first is the host.
type party struct {
	*network
	t        *testing.T
	game     *sim.Game
	settings []string
	made     byte
	cut      []netip.AddrPort
}

func newParty(t *testing.T, players int, settings string) *party {
	p := &party{network: newNetwork(), t: t, game: arenaOf(players), settings: strings.Fields(settings)}
	p.lose = func(sent packet) bool { return slices.Contains(p.cut, sent.from) || slices.Contains(p.cut, sent.to) }
	return p
}

func (p *party) peer(settings ...string) *side {
	p.made++
	s := p.side(p.t, memoryAddress(p.made))
	s.Player, s.Game = 0, p.game
	s.Spec.SetGame(p.game)
	for _, setting := range slices.Concat(p.settings, settings) {
		name, value, _ := strings.Cut(setting, "=")
		if err := s.Spec.Set(name, value); err != nil {
			p.t.Fatal(err)
		}
	}
	return s
}

func (p *party) spectator() *side {
	s := p.peer()
	s.Spectate, s.Key = true, testKey.forSpectators()
	return s
}

// players starts them one after another, so that they sit in order.
func (p *party) players(count int) (sides []*side) {
	for range count {
		sides = append(sides, p.peer().start(p.t.Context()))
		time.Sleep(50 * time.Millisecond)
	}
	return sides
}

func (p *party) unplug(sides ...*side) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.cut = nil
	for _, s := range sides {
		p.cut = append(p.cut, s.Conn.(*end).address)
	}
}

func mustAllEnd(want telemetry.Outcome, sides ...*side) {
	first := sides[0].wait()
	first.t.Helper()
	for _, s := range sides {
		r := &s.wait().result
		if s.err != nil || r.Outcome != want || r.Frames != s.Spec.Frames || r.FinalChecksum != first.result.FinalChecksum || r.MatchID != first.result.MatchID || !r.Compared {
			s.t.Fatalf("peer %d: %v, %s (%s) after %d frames on %s, compared %v; the first has %s\n%q",
				r.Player, s.err, r.Outcome, r.Reason, r.Frames, r.FinalChecksum, r.Compared, first.result.FinalChecksum, s.told)
		}
	}
}

func (s *side) mustBeTurnedAway(text string) {
	s.t.Helper()
	playOut(s)
	if _, noFolder := os.Stat(s.Folder); !errors.Is(s.err, ErrNoSeat) || !strings.Contains(s.err.Error(), text) || noFolder == nil {
		s.t.Errorf("got %v, want %q and no folder", s.err, text)
	}
}

func TestAMeshEndsOnTheSimulatedChecksum(t *testing.T) {
	for players, settings := range map[int]string{2: "loss=10%", 3: "input-delay=0,2,auto prediction-limit=0", 4: "profile=combined packets=true", 8: "delay=30ms"} {
		t.Run(fmt.Sprint(players), func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				p := newParty(t, players, "spectators=2 "+settings)
				sides := append(p.players(1), p.spectator().start(t.Context()))
				time.Sleep(time.Second)
				sides = append(sides, p.players(players-1)...)
				time.Sleep(time.Second)
				late := p.spectator().start(t.Context())
				mustAllEnd(telemetry.Completed, append(sides, late)...)
				if want := simulated(t, sides[0].Job.Job); late.result.FinalChecksum != want {
					t.Errorf("final checksum %s, want %s", late.result.FinalChecksum, want)
				}
				kept := fixtures.Must(rundir.OwnFiles(late.Folder))
				if !slices.ContainsFunc(kept, rundir.IsState) || late.figures().Joins != 1 || sides[1].figures().Joins != 0 {
					t.Errorf("the late spectator kept %q after %d joins, and the early one had %d", kept, late.figures().Joins, sides[1].figures().Joins)
				}
			})
		})
	}
}

func TestGuestsAreSeatedThoughHalfTheGreetingsAreLost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, seen := newParty(t, 4, ""), map[[2]netip.AddrPort]int{}
		p.lose = func(sent packet) bool {
			if sent.kind() > kindAnswer {
				return false
			}
			path := [2]netip.AddrPort{sent.from, sent.to}
			seen[path]++
			return seen[path]%2 == 1
		}
		sides := []*side{p.peer(), p.peer("input-delay=3", "bot=masher"), p.peer(), p.peer("predictor=neutral")}
		sides[1].Player, sides[2].Player, sides[3].Player = 4, 3, 2
		playOut(sides...)
		mustAllEnd(telemetry.Completed, sides...)
		for _, s := range sides {
			c := s.result.Config
			got := fmt.Sprint(c.Get("input-delay"), " ", c.Get("predictor"), " ", c.UDP.Inputs[3])
			if want := "1,1,1,3 repeat-last,neutral,repeat-last,repeat-last bot masher, seed 4242"; got != want || s.timesTold("keys differ") > 0 {
				t.Errorf("peer %d logged %q, and was told %q", s.result.Player, got, s.told)
			}
		}
	})
}

func TestARestartedPlayerTakesItsSeatAgain(t *testing.T) {
	for players, settings := range map[int]string{2: "drop-after=1s", 4: "profile=combined"} {
		synctest.Test(t, func(t *testing.T) {
			p := newParty(t, players, "frames=480 "+settings)
			sides := p.players(players)
			time.Sleep(time.Second)
			killed := sides[1]
			p.unplug(killed)
			sides[1] = p.peer().start(t.Context())
			time.Sleep(4 * time.Second)
			p.unplug() // the process that lost the seat cannot disturb its new holder
			mustAllEnd(telemetry.Completed, sides...)
			for _, s := range sides {
				if s.timesTold("player 2 is back") != 1 {
					t.Errorf("peer %d was told %q", s.result.Player, s.told)
				}
			}
			if killed.wait().result.Outcome != telemetry.Timeout || sides[1].result.Player != 2 {
				t.Errorf("the old process has %q, and the new one is peer %d", killed.result.Outcome, sides[1].result.Player)
			}
		})
	}
}

func TestAPlayerThatWasCutOffComesBackByItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newParty(t, 3, "frames=360")
		sides := p.players(3)
		p.unplug(sides[2])
		time.Sleep(3 * time.Second)
		p.unplug()
		mustAllEnd(telemetry.Completed, sides...)
		if sides[1].timesTold("player 3 left") != 1 || sides[1].timesTold("player 3 is back") != 1 {
			t.Errorf("%q", sides[1].told)
		}
	})
}

func TestASeatLeftBeforeTheStartIsGivenAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newParty(t, 3, "")
		host, impatient := p.players(1), p.peer()
		impatient.Wait = time.Second
		if playOut(impatient); !errors.Is(impatient.err, ErrNobody) || !strings.Contains(impatient.err.Error(), "start the other players") {
			t.Error(impatient.err)
		}
		time.Sleep(2 * time.Second)
		mustAllEnd(telemetry.Completed, append(host, p.players(2)...)...)
	})
}

func TestWhoeverGetsNoSeatIsToldWhy(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newParty(t, 3, "frames=480 spectators=1")
		sides := append(p.players(3), p.spectator().start(t.Context()))
		p.peer().mustBeTurnedAway("the match is full")
		p.spectator().mustBeTurnedAway("the match is full")
		third, impostor := p.peer(), p.spectator()
		third.Player, impostor.Spectate = 3, false
		third.mustBeTurnedAway("that seat is taken")
		impostor.mustBeTurnedAway("a spectator's key")
		plain := p.side(t, memoryAddress(99), "frames=480")
		if playOut(plain); plain.err == nil || !strings.HasSuffix(plain.err.Error(), "match: --players is not set here and 3 there; --spectators is not set here and 1 there") {
			t.Error(plain.err)
		}
		mustAllEnd(telemetry.Completed, sides...)
		if got := sides[0].result.Network.Refused; got != 5 || sides[0].figures().PacketsRejected != 0 {
			t.Errorf("%d refusals, %d packets rejected", got, sides[0].figures().PacketsRejected)
		}
	})
	synctest.Test(t, func(t *testing.T) {
		p := newParty(t, 2, "")
		sides := p.players(2)
		p.peer().mustBeTurnedAway("match in progress")
		mustAgree(sides[0], sides[1])
	})
}

func TestASpectatorsKeySignsNoPlayersPacket(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, forged := newParty(t, 3, "spectators=1"), int64(0)
		// The spectator's key, with every nonce that crosses the network, signs each player's packets again.
		var sealers []*sealer
		began := time.Now()
		p.lose = func(sent packet) bool {
			content := slices.Clone(sent.data[:len(sent.data)-rollback.TagSize])
			if g, ok := parseGreeting(content); ok && g.verdict == accepted {
				sealers = append(sealers, newSealer(testKey.forSpectators().derive(forPlay, g.guest, g.challenge)))
			} else if age := time.Since(began); sent.to == hostAddress && sent.data[senderOffset] < 4 && age > time.Second && age < 2*time.Second {
				for _, sealer := range sealers {
					forged++
					p.deliver(packet{sent.from, sent.to, sealer.seal(slices.Clone(content))})
				}
			}
			return false
		}
		sides := append(p.players(2), p.spectator().start(t.Context()))
		mustAllEnd(telemetry.Completed, append(sides, p.players(1)...)...)
		if got := sides[0].figures().PacketsRejected; got != forged || forged == 0 {
			t.Errorf("%d of %d forgeries were rejected", got, forged)
		}
	})
}

func TestLosingTheHostEndsTheMatch(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newParty(t, 3, "frames=600 spectators=1")
		ctx, cancel := context.WithCancel(t.Context())
		host := p.peer().start(ctx)
		guests := append(p.players(2), p.spectator().start(t.Context()))
		time.Sleep(time.Second)
		p.unplug(host)
		cancel()
		for _, s := range guests {
			if s.wait(); s.err != nil || s.result.Outcome != telemetry.Timeout {
				t.Errorf("peer %d: %q, %v", s.result.Player, s.result.Outcome, s.err)
			}
		}
	})
}

func TestPlayersThatCannotReachEachOtherSaySo(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newParty(t, 3, "")
		p.lose = func(sent packet) bool { return sent.from != hostAddress && sent.to != hostAddress }
		for _, s := range p.players(3) {
			if s.wait(); s.result.Player == 2 && !strings.Contains(fmt.Sprint(s.result.Warnings), "nothing came from player 3 at 127.0.0.3") {
				t.Errorf("%s: %q", s.result.Outcome, s.result.Warnings)
			}
		}
	})
}

func TestADesyncAmongThreeIsTraced(t *testing.T) {
	for _, action := range []string{"stop", "resync"} {
		t.Run(action, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				sides := newParty(t, 3, "frames=360 inject-desync=peer=3,frame=100,field=fighter1.health on-desync="+action).players(3)
				for _, s := range sides {
					s.wait()
				}
				if action == "resync" {
					mustAllEnd(telemetry.Desync, sides...)
					if got := sides[2].figures().Resyncs; got != 1 {
						t.Errorf("%d resyncs", got)
					}
				}
				for _, s := range []*side{sides[0], sides[2]} {
					e := s.result.Desync
					if e == nil || !strings.HasPrefix(e.Summary, "peer 1 and peer 3 first differ at frame 100, in fighter1") || len(e.Notes) != 2 {
						t.Fatalf("peer %d: %+v %q", s.result.Player, e, s.result.Warnings)
					}
					fixtures.Must(os.Stat(filepath.Join(s.Folder, fmt.Sprintf("peer%d-frame100.state", s.result.Player))))
				}
				if e := sides[1].result.Desync; !strings.Contains(e.Summary, "peer 2 saw none of its own") {
					t.Errorf("%+v", e)
				}
			})
		})
	}
}
