package impair_test

import (
	"fmt"
	"log"

	"github.com/snesbench/snesbench/pkg/impair"
)

func Example() {
	profile, err := impair.ParseNetem("delay 40ms")
	if err != nil {
		log.Fatal(err)
	}
	link, err := impair.NewLink(profile, 1, impair.Options{Seed: 4242})
	if err != nil {
		log.Fatal(err)
	}
	link.Send(0, []byte("hello"))

	now := link.NextArrival()
	packet, _ := link.Receive(now)
	fmt.Printf("%s after %v\n", packet, now.Sub(0))
	fmt.Println(profile.Measure(4242))
	// Output:
	// hello after 40ms
	// round trip 80ms (median), 80ms (99th percentile); loss 0% from peer 1, 0% from peer 2
}
