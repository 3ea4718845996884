package external

import (
	"fmt"

	"github.com/snesbench/snesbench/internal/sim"
)

// DoubtAgreement looks at the peers of a match that ended on one checksum, and
// warns if that proves little. The hash is the program's own, and may miss a desync.
func DoubtAgreement(peers []sim.Instance, final uint64) (warnings []string, err error) {
	var first *Instance
	var firstPeer int
	var firstFields []Field
	for i, peer := range peers {
		game, ok := sim.Optional[*Instance](peer)
		if !ok {
			return nil, nil
		}
		hash, err := game.Checksum(sim.Live)
		if err != nil {
			return nil, err
		}
		if hash != final { // it left, or lags behind
			continue
		}
		fields, err := game.Listing()
		if err != nil {
			return nil, err
		}
		if first == nil {
			first, firstPeer, firstFields = game, i+1, fields
		} else if differences := DiffFields(firstFields, fields); differences != nil {
			d := differences[0]
			return []string{fmt.Sprintf("peer %d and peer %d ended on one hash, but %s is %s and %s, so the hash may have missed a desync: "+
				"hash whatever a step reads, and run `snesbench verify`", firstPeer, i+1, d.Field, d.A, d.B)}, nil
		}
	}
	if first != nil && final == first.backend.firstHash {
		warnings = []string{"the game's hash is the same at the end as at the start, so the peers' agreement may prove nothing: run `snesbench verify`"}
	}
	return warnings, nil
}
