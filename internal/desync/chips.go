package desync

import (
	"slices"
	"sync"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/rollback"
	"github.com/snesbench/snesbench/pkg/telemetry"
)

// NoteChips wraps the instances and the sink of a match so that each checksum
// record carries its chips' checksums, by which a log alone can name the chip
// of a desync. An absent peer's instance is nil.
func NoteChips(peers []sim.Instance, sink telemetry.Sink) ([]sim.Instance, telemetry.Sink) {
	noters := make([]*chipNoter, len(peers))
	peers = slices.Clone(peers)
	for i, instance := range peers {
		if instance != nil {
			noters[i] = &chipNoter{Instance: instance}
			peers[i] = noters[i]
			if remote, ok := instance.(sim.Remote); ok {
				peers[i] = remoteNoter{remote, noters[i]}
			}
		}
	}
	return peers, telemetry.SinkFunc(func(r *telemetry.Record) error {
		if r.Type != telemetry.TypeChecksum || noters[r.Peer-1] == nil {
			return sink.Emit(r)
		}
		noted := *r
		noted.Chips = noters[r.Peer-1].take(r.Checksum)
		return sink.Emit(&noted)
	})
}

type note struct {
	checksum uint64
	chips    []telemetry.ChipSum
}

// chipNoter holds the chips of each checksum until its record comes, which may
// be on another goroutine.
type chipNoter struct {
	sim.Instance
	lock    sync.Mutex
	pending []note
}

func (n *chipNoter) Checksum(slot int) (uint64, error) {
	sum, err := n.Instance.Checksum(slot)
	if err != nil || slot == sim.Live {
		return sum, err
	}
	chips, err := n.Chips(slot)
	n.add(sum, chips)
	return sum, err
}

func (n *chipNoter) StandsBefore(frame int) { sim.TellFrame(n.Instance, frame) }

func (n *chipNoter) add(sum uint64, chips []telemetry.ChipSum) {
	n.lock.Lock()
	defer n.lock.Unlock()
	n.pending = append(n.pending, note{sum, slices.Clone(chips)})
}

// remoteNoter keeps batches whole: the chips come back with them.
type remoteNoter struct {
	sim.Remote
	notes *chipNoter
}

func (n remoteNoter) Run(ops []rollback.Op, sums []uint64) ([]uint64, error) {
	return n.ran(n.Remote.Run(ops, sums))
}

func (n remoteNoter) RunBatch(batch *rollback.Batch, sums []uint64) ([]uint64, error) {
	return n.ran(n.Remote.RunBatch(batch, sums))
}

func (n remoteNoter) ran(sums []uint64, err error) ([]uint64, error) {
	for _, outcome := range n.Outcomes() {
		if outcome.Chips != nil {
			n.notes.add(outcome.Checksum, outcome.Chips)
		}
	}
	return sums, err
}

func (n *chipNoter) take(checksum uint64) []telemetry.ChipSum {
	n.lock.Lock()
	defer n.lock.Unlock()
	i := slices.IndexFunc(n.pending, func(waiting note) bool { return waiting.checksum == checksum })
	if i < 0 {
		return nil
	}
	chips := n.pending[i].chips
	n.pending = slices.Delete(n.pending, 0, i+1)
	return chips
}

// DifferingChips names the chips whose checksums differ between two lists.
func DifferingChips(a, b []sim.ChipSum) (names []string) {
	for _, chip := range a {
		if slices.ContainsFunc(b, func(other sim.ChipSum) bool { return other.Name == chip.Name && other != chip }) {
			names = append(names, chip.Name)
		}
	}
	return names
}
