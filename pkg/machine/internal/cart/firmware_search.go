package cart

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// ErrNoFirmware is wrapped by the error for a cartridge whose firmware was not found.
var ErrNoFirmware = errors.New("no firmware was found")

// The endings of a firmware that is kept as two files.
const programEnding, dataEnding = ".program.rom", ".data.rom"

// maxFirmwareSize is more than any layout takes.
const maxFirmwareSize = 128 * kib

// shelf is the files of a folder or of a zip archive.
type shelf []shelved

type shelved struct {
	// name has no folder, and is in lower case. shown is for a person.
	name, shown string
	path        string // empty in an archive
	size        func() int64
	open        func() (io.ReadCloser, error)
}

func (s shelved) read() ([]byte, error) {
	r, err := s.open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	return io.ReadAll(io.LimitReader(r, maxFirmwareSize))
}

func folderShelf(folder string) (files shelf) {
	entries, _ := os.ReadDir(folder) // one that cannot be listed has no firmware to give
	for _, entry := range entries {
		file := filepath.Join(folder, entry.Name())
		size := func() int64 {
			if info, err := os.Stat(file); err == nil && info.Mode().IsRegular() {
				return info.Size()
			}
			return 0
		}
		files = append(files, shelved{strings.ToLower(entry.Name()), file, file, size, func() (io.ReadCloser, error) { return os.Open(file) }})
	}
	return files
}

func zipShelf(archive *zip.Reader) (files shelf) {
	for _, entry := range archive.File {
		if !isJunk(entry) {
			name := strings.ToLower(path.Base(strings.ReplaceAll(entry.Name, `\`, "/")))
			size := func() int64 { return int64(min(entry.UncompressedSize64, maxArchiveSize)) }
			files = append(files, shelved{name, fmt.Sprintf("%q in the zip archive", entry.Name), "", size, entry.Open})
		}
	}
	return files
}

// named is the files with these names, or nil unless all are there.
func (s shelf) named(names ...string) (files shelf) {
	for _, name := range names {
		i := slices.IndexFunc(s, func(f shelved) bool { return f.name == name && f.size() > 0 })
		if i < 0 {
			return nil
		}
		files = append(files, s[i])
	}
	return files
}

func (s shelf) halves(stem string) shelf { return s.named(stem+programEnding, stem+dataEnding) }

// findFirmware picks the files of the game's firmware, by their usual names and failing that by their contents.
func (im *Image) findFirmware(s shelf) shelf {
	likely, _ := im.likelyProducts()
	for _, p := range likely {
		for _, files := range []shelf{s.named(p.file + ".rom"), s.named(p.file + ".bin"), s.halves(p.file)} {
			if files != nil {
				return files
			}
		}
	}
	if files := s.halves(strings.ToLower(im.Board.Chip)); files != nil { // a game folder of higan
		return files
	}
	sized := im.ofFirmwareSize(s)
	for _, p := range likely {
		for _, file := range sized {
			if data, err := file.read(); err == nil && int64(len(data)) == file.size() {
				if _, known := decodeFirmware(data, romShapes[im.Board.Chip]); known == p {
					return shelf{file}
				}
			}
		}
	}
	return nil
}

// ofFirmwareSize leaves out battery saves, many of which have that size too.
func (im *Image) ofFirmwareSize(s shelf) shelf {
	sized := slices.DeleteFunc(slices.Clone(s), func(f shelved) bool {
		ending := path.Ext(f.name)
		return ending != ".rom" && ending != ".bin" || !romShapes[im.Board.Chip].fits(int(f.size()))
	})
	return sized[:min(len(sized), maxCandidates)]
}

func (im *Image) readFirmware(files shelf) error {
	var whole []byte
	for _, file := range files {
		data, err := file.read()
		if err != nil {
			return fmt.Errorf("the firmware %s: %w", file.shown, err)
		}
		whole = append(whole, data...)
	}
	if err := im.setFirmware(whole); err != nil {
		return fmt.Errorf("the firmware %s: %w", files[0].shown, err)
	}
	for _, file := range files {
		if file.path != "" {
			im.Firmware.Files = append(im.Firmware.Files, file.path)
		}
	}
	return nil
}

// openFirmware takes what the user named: a file, either of a pair, a zip archive or a folder.
func (im *Image) openFirmware(name string) error {
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		if files := im.findFirmware(folderShelf(name)); files != nil {
			return im.readFirmware(files)
		}
		return im.missingFirmware("in " + name)
	}
	file, err := readFile(name)
	if err != nil {
		return fmt.Errorf("the firmware: %w", err)
	}
	for _, ending := range []string{programEnding, dataEnding} {
		if stem, isHalf := strings.CutSuffix(strings.ToLower(filepath.Base(name)), ending); isHalf {
			if files := folderShelf(filepath.Dir(name)).halves(stem); files != nil {
				return im.readFirmware(files)
			}
			return fmt.Errorf("the firmware %s is half of one: %s and %s must be together", name, stem+programEnding, stem+dataEnding)
		}
	}
	if err := im.parseFirmware(file); err != nil {
		return fmt.Errorf("the firmware %s: %w", name, err)
	}
	im.Firmware.Files = []string{name}
	return nil
}

// parseFirmware takes the contents of a firmware file, or of a zip archive that has one.
func (im *Image) parseFirmware(file []byte) error {
	archive, err := openZip(file)
	if err != nil {
		return err
	}
	if archive == nil {
		return im.setFirmware(file)
	}
	s := zipShelf(archive)
	files := im.findFirmware(s)
	if sized := im.ofFirmwareSize(s); files == nil && len(sized) == 1 {
		files = sized
	}
	if files == nil {
		return im.missingFirmware("in the zip archive")
	}
	return im.readFirmware(files)
}

// seekFirmware looks in the ROM's own file, and then in its folder. archive and folder may be absent.
func (im *Image) seekFirmware(archive *zip.Reader, folder string) error {
	if im.appended != nil {
		if err := im.setFirmware(im.appended); err != nil {
			return fmt.Errorf("the firmware at the end of the ROM: %w", err)
		}
		return nil
	}
	var files shelf
	sought := "at the end of the ROM"
	if archive != nil {
		files, sought = im.findFirmware(zipShelf(archive)), sought+" or in its zip archive"
	}
	if files == nil && folder != "" {
		absolute, _ := filepath.Abs(folder)
		files, sought = im.findFirmware(folderShelf(folder)), sought+" or in "+cmp.Or(absolute, folder)
	}
	if files == nil {
		return im.missingFirmware(sought)
	}
	return im.readFirmware(files)
}

func (im *Image) missingFirmware(sought string) error {
	likely, _ := im.likelyProducts()
	p, also := likely[0], ""
	if len(likely) > 1 {
		also = fmt.Sprintf("; %s.rom will do too", likely[1].file)
	}
	return fmt.Errorf("%w %s: the cartridge's %s needs %s.rom, of %d bytes (or %[4]s.bin, or %[4]s%[6]s with %[4]s%[7]s%[8]s)",
		ErrNoFirmware, sought, p.name, p.file, romShapes[p.chip].fileSize(packedWidth), programEnding, dataEnding, also)
}
