package libretro

import (
	"archive/zip"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/game"
	"github.com/snesbench/snesbench/internal/files"
	"github.com/snesbench/snesbench/internal/input"
	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/internal/sim/libretro/host"
	"github.com/snesbench/snesbench/pkg/clock"
	"github.com/snesbench/snesbench/pkg/machine"
)

const (
	// maxContentBytes bounds content held in memory. A core that reads its own
	// file has no limit.
	maxContentBytes = 512 * files.MiB
	copierHeader    = 512
)

var snesExtensions = []string{"sfc", "smc", "swc", "fig"}

// content is the game that a core is given.
type content struct {
	// path is absolute if a file holds exactly the content, and else a bare name.
	path string
	// data is nil if the core reads the file itself.
	data          []byte
	title, sha256 string
	snes          bool
}

func extension(name string) string {
	return strings.ToLower(strings.TrimPrefix(filepath.Ext(name), "."))
}

func openContent(rom string, core *host.Library) (c content, err error) {
	takesSNES := slices.Contains(core.Extensions, snesExtensions[0])
	switch {
	case rom == "" && takesSNES:
		c = content{path: "game.sfc", data: game.ROM()}
	case rom == "" && core.NeedsNoContent:
		return c, nil
	case rom == "":
		return c, fmt.Errorf("the core %s needs a game: give --rom a file of type %s", core.Name, strings.Join(core.Extensions, ", "))
	case extension(rom) == "zip" && !core.OpensArchives && !slices.Contains(core.Extensions, "zip"):
		c, err = unzip(rom, core.Extensions)
	default:
		c, err = readContent(rom, core.NeedsPath && !slices.Contains(snesExtensions, extension(rom)))
	}
	if err != nil {
		return c, err
	}
	c.title = strings.TrimSuffix(filepath.Base(c.path), filepath.Ext(c.path))
	if c.snes = takesSNES && slices.Contains(snesExtensions, extension(c.path)); c.snes {
		c.dropCopierHeader()
		if cartridge, err := machine.ParseCartridge(c.data); err == nil { // it may have a chip that the machine lacks
			c.title = cartridge.Title()
		}
	}
	if c.sha256 == "" {
		if c.sha256 = sim.Digest(c.data); len(c.data) == 0 {
			return c, fmt.Errorf("%s is empty", rom)
		}
	}
	return c, nil
}

// dropCopierHeader makes the hash that of the dump, as it is for the built-in machine.
func (c *content) dropCopierHeader() {
	if len(c.data)%(2*copierHeader) == copierHeader {
		c.path, c.data = filepath.Base(c.path), c.data[copierHeader:]
	}
}

func readContent(rom string, byPath bool) (c content, err error) {
	if c.path, err = filepath.Abs(rom); err != nil {
		return c, err
	}
	if byPath {
		c.sha256, err = digestFile(rom)
	} else {
		c.data, err = files.Read(rom, maxContentBytes)
	}
	return c, err
}

// unzip takes the one file in an archive that is of a type that the core runs.
func unzip(rom string, extensions []string) (content, error) {
	archive, err := zip.OpenReader(rom)
	if err != nil {
		return content{}, fmt.Errorf("%s: %w", rom, err)
	}
	defer archive.Close()
	games := slices.DeleteFunc(slices.Clone(archive.File), func(f *zip.File) bool {
		// macOS adds a "._" companion for each file.
		return strings.HasPrefix(path.Base(f.Name), "._") || !slices.Contains(extensions, extension(f.Name))
	})
	if len(games) != 1 {
		return content{}, fmt.Errorf("%s holds %d files of type %s, not one: unpack it and name the game", rom, len(games), strings.Join(extensions, ", "))
	}
	if games[0].UncompressedSize64 > maxContentBytes {
		return content{}, fmt.Errorf("%s holds more than the limit of %d MiB: unpack it and name the game", rom, maxContentBytes/files.MiB)
	}
	member, err := games[0].Open()
	if err != nil {
		return content{}, fmt.Errorf("%s: %w", rom, err)
	}
	defer member.Close()
	data, err := io.ReadAll(member)
	if err != nil {
		return content{}, fmt.Errorf("%s: %w", rom, err)
	}
	return content{path: filepath.Base(games[0].Name), data: data}, nil
}

// cartridge is what a movie is checked against. Movies are of the SNES alone.
func (c content) cartridge(region clock.Region) *input.Game {
	if !c.snes {
		return nil
	}
	return &input.Game{CRC32: crc32.ChecksumIEEE(c.data), SHA1: sha1.Sum(c.data), SHA256: sha256.Sum256(c.data), Region: region}
}

func digestFile(name string) (string, error) {
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a plain file", name)
	}
	return files.SHA256(file)
}

// systemFolder is where the core looks for a BIOS, or empty for nowhere.
func systemFolder(given, rom string) (string, error) {
	switch {
	case given == "" && rom == "":
		return "", nil
	case given == "":
		return filepath.Abs(filepath.Dir(rom))
	}
	if info, err := os.Stat(given); err != nil || !info.IsDir() {
		return "", fmt.Errorf("--core-system: %s is not a folder", given)
	}
	return filepath.Abs(given)
}
