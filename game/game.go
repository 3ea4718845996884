// Package game embeds the built-in game, an original two-player action game
// for the SNES. Its sources are in this folder; docs/internals/game.md has the rules.
package game

import _ "embed"

//go:embed game.sfc
var rom string

// ROM returns a copy of the game's cartridge image (LoROM, NTSC).
func ROM() []byte { return []byte(rom) }

//go:embed game.sym
var symbols string

// Symbols returns the game's labels and constants, as a symbol file of WLA's.
func Symbols() []byte { return []byte(symbols) }

//go:embed data.json
var data string

//go:embed scenario.json
var scenario string

// Integration returns the game's data.json and scenario.json, in stable-retro's
// format. An episode is one round, and a reward is damage dealt less damage taken.
func Integration() (dataJSON, scenarioJSON []byte) { return []byte(data), []byte(scenario) }
