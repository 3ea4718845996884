package match_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/snesbench/snesbench/pkg/impair"
	"github.com/snesbench/snesbench/pkg/match"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// Ten seconds at 60 ms each way, with players who change input twice a second.
// Any rollback.Game can take the place of the one here, which hashes its inputs.
func Example() {
	config := match.DefaultConfig(600)
	config.Profile = impair.Symmetric(impair.Conditions{Delay: impair.Duration(60 * time.Millisecond)})
	player := rollback.SourceFunc(func(frame int) uint16 { return uint16(frame/30) << 4 })

	var summarizer telemetry.Summarizer
	result, err := match.Run(context.Background(), config, match.Options{
		Games:   hashGames(config),
		Sources: [2]rollback.Source{player, player},
		Sink:    &summarizer,
	})
	if err != nil {
		log.Fatal(err)
	}
	peer := summarizer.Summary().Peers[0]
	fmt.Println(result.Outcome, peer.Rollbacks, peer.MaxRollbackDepth, peer.RTTMS)
	// Output: completed 19 3 120
}
