package match

import (
	"strconv"
	"time"

	"github.com/snesbench/snesbench/internal/random"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// host is the cost model of the computer at one end.
type host struct {
	costs       impair.Peer
	free        bool // no operation costs anything
	start       clock.Time
	firstFreeze clock.Time
}

func newHost(c *SessionConfig, peer int) host {
	h := host{costs: c.computer(peer)}
	costs := &h.costs
	h.free = max(costs.FrameCost, costs.SilentFrameCost, costs.SaveCost, costs.LoadCost, costs.ChecksumCost) == 0
	h.start = clock.Time(costs.LateStart)
	if peer == rollback.Host {
		draws := random.New(c.Seed, "start")
		h.start = h.start.Add(c.Rate.Span(int64(c.Lead.Ticks)) + between(&draws, c.Lead.Min, c.Lead.Max))
	}
	h.firstFreeze = clock.Never
	if costs.FreezeEvery > 0 && costs.FreezeFor > 0 {
		// Each side has its own phase, or two like machines would always freeze together.
		draws := random.New(c.Seed, "freeze/"+strconv.Itoa(peer))
		h.firstFreeze = h.start.Add(1 + between(&draws, 0, max(costs.FreezeEvery-costs.FreezeFor, 0).Std()))
	}
	return h
}

func between(draws *random.Stream, low, high time.Duration) time.Duration {
	return low + time.Duration(draws.Below(uint64(high-low)+1))
}

// price is the virtual time that a batch takes.
func (h *host) price(ops []rollback.Op) time.Duration {
	if h.free {
		return 0
	}
	var total impair.Duration
	for i := range ops {
		switch op := &ops[i]; {
		case op.Kind == rollback.OpSave:
			total += h.costs.SaveCost
		case op.Kind == rollback.OpLoad:
			total += h.costs.LoadCost
		case op.Kind == rollback.OpChecksum:
			total += h.costs.ChecksumCost
		case op.Shown:
			total += h.costs.FrameCost
		default:
			total += h.costs.SilentFrameCost
		}
	}
	return total.Std()
}

// thawed is the first instant from t on at which the computer is not frozen.
func (h *host) thawed(t clock.Time) clock.Time {
	if t < h.firstFreeze || t == clock.Never {
		return t
	}
	phase := t.Sub(h.firstFreeze) % h.costs.FreezeEvery.Std()
	return t.Add(max(h.costs.FreezeFor.Std()-phase, 0))
}
