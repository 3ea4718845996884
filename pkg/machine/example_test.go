package machine_test

import (
	"fmt"
	"log"

	"github.com/snesbench/snesbench/game"
	"github.com/snesbench/snesbench/pkg/machine"
)

// A rollback: a frame is run on a wrong guess, undone, and run again.
func Example() {
	cartridge, err := machine.ParseCartridge(game.ROM())
	if err != nil {
		log.Fatal(err)
	}
	m, err := machine.New(cartridge, machine.Options{})
	if err != nil {
		log.Fatal(err)
	}
	const right, left = 0x0100, 0x0200
	for range 60 {
		m.RunSilentFrame(0, 0)
	}
	saved := m.NewSnapshot()

	m.RunFrame(right, 0)
	guessed := m.Checksum()

	m.Load(saved)
	m.RunFrame(right, left)
	fmt.Println("the guess mattered:", m.Checksum() != guessed)
	fmt.Println(m.Picture().Width, "x", m.Picture().Height)
	// Output:
	// the guess mattered: true
	// 256 x 224
}
