package rollback_test

import (
	"fmt"
	"log"

	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/rollback"
)

// total is a game whose state is the sum of all inputs.
type total struct {
	sum   uint64
	slots []uint64
}

func (g *total) Run(ops []rollback.Op, sums []uint64) ([]uint64, error) {
	for _, op := range ops {
		switch op.Kind {
		case rollback.OpSave:
			g.slots[op.Slot] = g.sum
		case rollback.OpLoad:
			g.sum = g.slots[op.Slot]
		case rollback.OpAdvance:
			g.sum += uint64(op.Inputs[0]) + uint64(op.Inputs[1])
		case rollback.OpChecksum:
			sums = append(sums, g.slots[op.Slot])
		}
	}
	return sums, nil
}

// Two peers, driven by hand. A socket would take the place of the call to Receive.
func Example() {
	settings := rollback.DefaultSettings(100)
	var peers [2]*rollback.Peer
	var games [2]total
	var sums [2][]uint64
	for i := range peers {
		games[i].slots = make([]uint64, settings.Slots())
		source := rollback.SourceFunc(func(frame int) uint16 { return uint16(frame/10) << 4 })
		var err error
		if peers[i], err = rollback.NewPeer(settings, rollback.Options{Player: i + 1, Source: source}); err != nil {
			log.Fatal(err)
		}
	}
	for {
		i := 0
		if peers[1].NextWake() < peers[0].NextWake() {
			i = 1
		}
		now := peers[i].NextWake()
		if now == clock.Never {
			break
		}
		step, err := peers[i].Tick(now, sums[i])
		if err != nil {
			log.Fatal(err)
		}
		for _, packet := range step.Packets {
			peers[1-i].Receive(now, packet)
		}
		if sums[i], err = games[i].Run(step.Ops, sums[i][:0]); err != nil {
			log.Fatal(err)
		}
	}
	fmt.Println(peers[0].Status().Outcome, games[0].sum, games[1].sum)
	// Output: completed 14400 14400
}

func ExampleSyncTest() {
	settings := rollback.DefaultSettings(600)
	source := rollback.SourceFunc(func(frame int) uint16 { return uint16(frame) })
	game := &total{slots: make([]uint64, settings.Slots())}
	fmt.Println(rollback.SyncTest(settings, game, [2]rollback.Source{source, source}))
	// Output: <nil>
}
