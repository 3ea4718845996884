// Command engine is snesbench's own netcode as an outside program:
//
//	go build ./examples/netcode/engine
//	snesbench run --netcode-cmd ./engine
//
// It gives the figures that snesbench gives without it.
package main

import (
	"fmt"
	"os"

	"github.com/snesbench/snesbench/examples/netcode/engine/adapter"
)

func main() {
	if err := adapter.Serve(os.Stdin, os.Stdout); err != nil {
		fmt.Println("error", err)
		os.Exit(1)
	}
}
