package udp

import (
	"encoding/json"

	"github.com/snesbench/snesbench/internal/spec"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Config is the configuration in a side's log, which reads as a plain Spec too.
type Config struct {
	spec.Spec
	UDP Agreement `json:"udp"`
	// MatchID is that of UDP again, where the match is not plain, for readers that gather its sides.
	MatchID string `json:"match_id,omitempty"`
}

// Agreement is what the handshake adds to a spec.
type Agreement struct {
	MatchID string `json:"match_id"`
	// Inputs says what played for each player: a bot, a recording or "live".
	Inputs []string `json:"inputs"`
	// CoreSHA256 is each player's build of a libretro core.
	CoreSHA256 []string `json:"core_sha256,omitzero"`
}

func (c Config) header(player int) (telemetry.Header, error) {
	header, err := c.Header(player)
	if err == nil {
		header.Config, err = json.Marshal(c)
	}
	return header, err
}
