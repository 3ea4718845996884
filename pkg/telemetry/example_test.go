package telemetry_test

import (
	"bytes"
	"errors"
	"fmt"
	"log"

	"github.com/snesbench/snesbench/pkg/telemetry"
)

// A match emits to a Writer; later, a Reader feeds the same records to any Sink.
func Example() {
	var file bytes.Buffer
	writer, err := telemetry.NewWriter(&file, telemetry.Header{Game: "pong", Seed: 7})
	if err != nil {
		log.Fatal(err)
	}
	err = errors.Join(
		writer.Emit(&telemetry.Record{Type: telemetry.TypeRollback, Peer: 2, Frame: 10, AtFrame: 13, Depth: 3}),
		writer.Emit(&telemetry.Record{Type: telemetry.TypeEnd, Outcome: telemetry.Completed, Frame: 60, Checksum: 0xC0FFEE}),
		writer.Close(),
	)
	if err != nil {
		log.Fatal(err)
	}

	reader, err := telemetry.NewReader(&file)
	if err != nil {
		log.Fatal(err)
	}
	defer reader.Close()
	var fold telemetry.Summarizer
	if err := reader.Each(&fold); err != nil {
		log.Fatal(err)
	}
	summary := fold.Summary()
	fmt.Println(reader.Header().Game, summary.Outcome, summary.FinalChecksum, summary.Peers[1].ResimulatedFrames)
	// Output: pong completed 0000000000c0ffee 3
}
