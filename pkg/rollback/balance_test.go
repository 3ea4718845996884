package rollback

import (
	"testing"
	"time"
)

func announcesDelay(r *rig, side int) bool {
	var m message
	packet := r.tick(side).Packets[0]
	return m.parse(packet[:len(packet)-TagSize]) && m.flags&flagDelay != 0
}

func openedRig(t *testing.T, one, two int) *rig {
	r := newRig(t, DefaultSettings(600), [2]Options{{Delay: Delay{Frames: one}}, {Delay: Delay{Frames: two}}})
	r.sides[0].Open(r.sides[1].Opening())
	r.sides[1].Open(r.sides[0].Opening())
	return r
}

func TestPeersWithEqualDelaysAnnounceNone(t *testing.T) {
	if announcesDelay(openedRig(t, 3, 3), 0) || !announcesDelay(openedRig(t, 3, 4), 0) {
		t.Error("a delay must be announced if, and only if, it differs")
	}
}

// A peer that knows nothing of delays, as an older one, must not be waited for
// while it waits in turn.
func TestAPeerThatIgnoresDelaysKeepsFullSpeed(t *testing.T) {
	for unaware := range 2 {
		r := openedRig(t, 1, 7)
		r.sides[unaware].session.settings.Protocol.TickBound, r.sides[unaware].session.links[0].balance = true, balance{}
		r.playOut()
		if took := r.now.Sub(0); took > 10300*time.Millisecond {
			t.Errorf("with peer %d unaware, 600 frames took %v", unaware+1, took)
		}
	}
}

func TestDelaysAreLearntWithoutAnOpening(t *testing.T) {
	r := newRig(t, DefaultSettings(100), [2]Options{{Delay: Delay{Frames: 7}}, {Delay: Delay{Frames: 1}}})
	r.playOut()
	if one, two := r.sides[0].session.links[0].balance.surplus, r.sides[1].session.links[0].balance.surplus; one != 6 || two != 0 {
		t.Errorf("surpluses of %d and %d", one, two)
	}
}
