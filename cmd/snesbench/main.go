// Snesbench is a headless, deterministic SNES and a laboratory for rollback netcode.
package main

import "github.com/snesbench/snesbench/internal/cli"

func main() { cli.Main() }
