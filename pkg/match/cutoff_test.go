package match_test

import (
	"math"
	"testing"
	"time"

	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// cutOff takes all of one peer's links down for a while.
func cutOff(c match.SessionConfig, peer int, at, length time.Duration) match.SessionConfig {
	cut := c.Profile
	cut.From1.Phases, cut.From2.Phases = outage(at, length), outage(at, length)
	c.Links = append(c.Links, match.Link{A: peer, Profile: cut})
	return c
}

func TestLossCountsAnOutageAroundADrop(t *testing.T) {
	for _, length := range []time.Duration{1200 * ms, 4 * time.Second, time.Hour} {
		p := newParty(cutOff(gathering(4, 1, 10*second), 3, 2*time.Second, length))
		p.options.Packets = true
		var sent, lost [6][6]float64 // by receiver and sender; sender 0 is all players
		_, summary := p.play(t, telemetry.SinkFunc(func(r *telemetry.Record) error {
			if r.Type == telemetry.TypePacket && r.Peer <= p.Players {
				for _, from := range []int{0, r.Peer} {
					if sent[r.Link][from]++; r.Packet.Fate != "delivered" {
						lost[r.Link][from]++
					}
				}
			}
			return nil
		}))
		for _, peer := range summary.Peers {
			check := func(from int, got float64) {
				if want := 100 * lost[peer.Peer][from] / sent[peer.Peer][from]; math.Abs(got-want) > want/10 {
					t.Errorf("out for %v: peer %d lost %g%% from %d, and truly %.1f%%", length, peer.Peer, got, from, want)
				}
			}
			check(0, peer.LossPct)
			for _, l := range peer.Links {
				if l.Peer <= p.Players {
					check(l.Peer, l.LossPct)
				}
			}
		}
	}
}

func TestAVanishedPeerIsNoLossOfTheLink(t *testing.T) {
	for at := 100 * ms; at < 2*time.Second; at += 370 * ms {
		for _, away := range []time.Duration{50 * ms, 700 * ms, 1100 * ms, 1400 * ms, 2500 * ms, time.Hour} {
			for _, leaver := range []int{1, 3, 4} {
				c := gathering(3, 1, 6*second)
				c.Profile.From1.Jitter, c.Profile.From2.Jitter = 0, 0 // a last packet that is overtaken reads as lost
				if c.Leaves = []match.Leave{{Peer: leaver, At: at}}; away < time.Hour {
					if leaver == 1 {
						continue
					}
					c.Leaves[0].Back = at + away
				}
				_, summary := newParty(c).play(t)
				for _, peer := range summary.Peers {
					if peer.PacketsLost != 0 {
						t.Errorf("%+v: peer %d lost %d packets", c.Leaves, peer.Peer, peer.PacketsLost)
					}
				}
			}
		}
	}
}

func TestPressesCountWhileAPlayerIsDropped(t *testing.T) {
	_, summary := newParty(cutOff(gathering(4, 0, 10*second), 3, 2*time.Second, 4*time.Second)).play(t)
	if p := summary.Peers[2]; p.Joins != 1 || p.ResponseP95MS < 3400 || p.ResponseP95MS > 4400 {
		t.Errorf("%d joins, and a response of %g ms", p.Joins, p.ResponseP95MS)
	}
}

func TestAWaitThatNeverEndedCounts(t *testing.T) {
	restarted := cutOff(gathering(3, 0, 10*second), 3, 4*time.Second, time.Hour)
	restarted.Leaves = []match.Leave{{Peer: 3, At: 2 * time.Second, Back: 5 * time.Second}}
	// This one hears that it was dropped, and is cut off again before the state is there.
	dropped := cutOff(gathering(3, 0, 10*second), 3, 2*time.Second, 2*time.Second)
	cut := &dropped.Links[0].Profile
	cut.From1.Phases = append(cut.From1.Phases, outage(4100*ms, time.Hour)...)
	cut.From2.Phases = cut.From1.Phases
	for name, c := range map[string]match.SessionConfig{"restarted": restarted, "dropped": dropped} {
		party := newParty(c)
		party.game(1).padding = 300_000
		_, summary := party.play(t)
		if p := summary.Peers[2]; p.Joins != 0 || p.JoinMS < 9900 || p.JoinMS > 10500 || p.LongestFreezeMS < 9900 || p.FPS > 12 || p.ResponseP95MS < 9000 {
			t.Errorf("%s: %g fps, frozen for %g ms, response %g ms, %+v", name, p.FPS, p.LongestFreezeMS, p.ResponseP95MS, p.SessionFigures)
		}
	}
}

func TestASpectatorFallsBehindWhileItsPictureStands(t *testing.T) {
	for length, want := range map[time.Duration]float64{2 * time.Second: 350, time.Hour: 4200} {
		_, summary := newParty(cutOff(gathering(2, 1, 10*second), 3, 2*time.Second, length)).play(t)
		if p := summary.Peers[2]; math.Abs(p.BehindMS-want) > want/3 || p.Joins == 0 && p.JoinMS != 0 {
			t.Errorf("out for %v: %+v", length, p.SessionFigures)
		}
	}
}

func TestTheWorstLinkWeighsLoss(t *testing.T) {
	c := gathering(4, 0, 10*second)
	c.Links = []match.Link{{A: 2, B: 3, Profile: both(path(10*ms, 30))}}
	peers := newParty(c).converge(t, telemetry.Completed).Peers
	if peers[1].WorstLink != 3 || peers[2].WorstLink != 2 {
		t.Errorf("%+v\n%+v", peers[1].SessionFigures, peers[2].SessionFigures)
	}
}

func TestASpectatorsStallsAreAllOnItsOneLink(t *testing.T) {
	c := gathering(3, 1, 5*second)
	c.Links = []match.Link{{A: 3, Profile: both(path(150*ms, 10))}}
	p := newParty(c).converge(t, telemetry.Completed).Peers[3]
	if len(p.Links) != 1 || p.Stalls == 0 || p.Links[0].Stalls != p.Stalls {
		t.Errorf("%d stalls, and the links %+v", p.Stalls, p.Links)
	}
}
