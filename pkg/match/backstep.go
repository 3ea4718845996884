package match

import (
	"time"

	"github.com/snesbench/snesbench/pkg/rollback"
)

// Backstep returns c with the protocol, the link clock, the start and the 3 s
// time-out of Backstep (github.com/clivoa/backstep), whose host is peer 2. Set the
// profile and the rate first: the host's lead is the profile's, or else one trip
// of its handshake reply in whole ticks.
func Backstep(c Config) Config {
	c.Protocol = rollback.Protocol{
		ResendWindow:    8,
		SilentStalls:    true,
		NoTimeSync:      true,
		TickBound:       true,
		LooseChecksums:  true,
		SummaryInterval: 60,
		NeutralStart:    true,
		DoubleFirstTick: true,
	}
	c.Timeout = 3 * time.Second
	c.WholeMilliseconds = true
	c.Lead = Lead{Ticks: c.Profile.BackstepLead, Min: 100 * time.Microsecond, Max: 5 * time.Millisecond}
	if period := c.Rate.Span(1); c.Lead.Ticks == 0 && period > 0 {
		c.Lead.Ticks = int((c.Profile.From2.Delay.Std() + period - 1) / period)
	}
	return c
}
