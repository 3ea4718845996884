package bot_test

import (
	"fmt"
	"log"

	"github.com/snesbench/snesbench/pkg/bot"
)

func Example() {
	style, err := bot.Named("fighter")
	if err != nil {
		log.Fatal(err)
	}
	player := bot.New(style, 4242, 1)
	for _, frame := range []int{0, 100, 1000, 0} {
		fmt.Printf("%04x\n", player.Input(frame))
	}
	// Output:
	// 0100
	// 0210
	// 1000
	// 0100
}
