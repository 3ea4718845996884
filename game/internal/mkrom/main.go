// Command mkrom builds the game's cartridge image with ca65 and ld65, and
// writes its symbols beside it, as OUTPUT.sym.
//
//	mkrom GAME_FOLDER OUTPUT.sfc
package main

import (
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/snesbench/snesbench/game/internal/assets"
	"github.com/snesbench/snesbench/internal/place"
)

// Offsets in a LoROM image.
const (
	complementOffset = 0x7FDC
	checksumOffset   = 0x7FDE
)

func main() {
	if len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: mkrom GAME_FOLDER OUTPUT.sfc")
		os.Exit(2)
	}
	if err := build(os.Args[1], os.Args[2]); err != nil {
		fmt.Fprintln(os.Stderr, "mkrom:", err)
		os.Exit(1)
	}
}

func build(folder, output string) error {
	work, err := os.MkdirTemp("", "mkrom")
	if err != nil {
		return err
	}
	defer os.RemoveAll(work)
	rom, err := assemble(folder, work)
	if err != nil {
		return err
	}
	symbols, err := place.ReadSymbols(filepath.Join(work, debugFile))
	if err != nil {
		return err
	}
	return errors.Join(os.WriteFile(output, rom, 0o644), os.WriteFile(strings.TrimSuffix(output, ".sfc")+".sym", symbols.WLA(), 0o644))
}

// What assemble leaves in its work folder.
const (
	debugFile = "main.dbg"
	listing   = "main.lst"
)

func assemble(folder, work string) ([]byte, error) {
	files, err := assets.Build(os.DirFS(filepath.Join(folder, "art")))
	if err != nil {
		return nil, err
	}
	for name, data := range files {
		if err := os.WriteFile(filepath.Join(work, name), data, 0o644); err != nil {
			return nil, err
		}
	}

	src := filepath.Join(folder, "src")
	object, image := filepath.Join(work, "main.o"), filepath.Join(work, "main.sfc")
	if err := run("ca65", "-g", "-l", filepath.Join(work, listing), "-I", work, "--bin-include-dir", work, "-o", object, filepath.Join(src, "main.s")); err != nil {
		return nil, err
	}
	if err := run("ld65", "--dbgfile", filepath.Join(work, debugFile), "-C", filepath.Join(src, "lorom.cfg"), "-o", image, object); err != nil {
		return nil, err
	}
	rom, err := os.ReadFile(image)
	if err != nil {
		return nil, err
	}
	seal(rom)
	return rom, nil
}

func run(tool string, args ...string) error {
	cmd := exec.Command(tool, args...)
	cmd.Stdout, cmd.Stderr = os.Stderr, os.Stderr
	if err := cmd.Run(); err != nil {
		return fmt.Errorf("%s (from the cc65 package): %w", tool, err)
	}
	return nil
}

// seal writes the header's checksum. The source leaves 0 and its complement
// there, whose bytes add up to the same as those of any other such pair.
func seal(rom []byte) {
	var sum uint16
	for _, b := range rom {
		sum += uint16(b)
	}
	binary.LittleEndian.PutUint16(rom[checksumOffset:], sum)
	binary.LittleEndian.PutUint16(rom[complementOffset:], ^sum)
}
