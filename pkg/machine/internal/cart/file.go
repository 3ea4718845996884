package cart

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

const (
	maxArchiveSize = 64 * mib
	// maxCandidates bounds the work that an archive can ask for.
	maxCandidates = 16
)

var romExtensions = []string{".sfc", ".smc", ".swc", ".fig"}

// Open loads the ROM or zip archive at path, which may be a pipe. If its chip needs
// firmware, that is sought in the file and then beside it.
func Open(path string) (*Image, error) { return OpenWithFirmware(path, "") }

// OpenWithFirmware is Open with the firmware in a file or folder of its own, unless that is empty.
func OpenWithFirmware(path, firmware string) (*Image, error) {
	file, err := readFile(path)
	if err != nil {
		return nil, err
	}
	image, archive, err := unpack(file)
	switch {
	case err != nil || !image.NeedsFirmware():
	case firmware != "":
		err = image.openFirmware(firmware)
	default:
		err = image.seekFirmware(archive, filepath.Dir(path))
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return image, nil
}

func readFile(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, maxArchiveSize+1))
}

// Parse loads the contents of a ROM file or of a zip archive. It does not keep file.
func Parse(file []byte) (*Image, error) { return ParseWithFirmware(file, nil) }

// ParseWithFirmware is Parse with the contents of the firmware's own file, unless that is nil.
func ParseWithFirmware(file, firmware []byte) (*Image, error) {
	image, archive, err := unpack(file)
	switch {
	case err != nil || !image.NeedsFirmware():
	case firmware != nil:
		if err = image.parseFirmware(firmware); err != nil {
			err = fmt.Errorf("the firmware: %w", err)
		}
	default:
		err = image.seekFirmware(archive, "")
	}
	if err != nil {
		return nil, err
	}
	return image, nil
}

// Dump is the ROM alone out of what Parse takes. It needs no firmware.
func Dump(file []byte) ([]byte, error) {
	image, _, err := unpack(file)
	if err != nil {
		return nil, err
	}
	return image.ROM[:image.DumpSize], nil
}

// unpack loads a ROM without its firmware. archive is nil unless the file is one.
func unpack(file []byte) (image *Image, archive *zip.Reader, err error) {
	if archive, err = openZip(file); err != nil {
		return nil, nil, err
	}
	if archive == nil {
		image, err = parseROM(file)
		return image, nil, err
	}
	entry, err := chooseEntry(archive.File)
	if err != nil {
		return nil, nil, err
	}
	if image, err = parseEntry(entry); err != nil {
		return nil, nil, fmt.Errorf("%q in the zip archive: %w", entry.Name, err)
	}
	return image, archive, nil
}

// openZip gives nil for a file that is not a zip archive.
func openZip(file []byte) (*zip.Reader, error) {
	if !bytes.HasPrefix(file, []byte("PK\x03\x04")) && !bytes.HasPrefix(file, []byte("PK\x05\x06")) {
		return nil, nil
	}
	if len(file) > maxArchiveSize {
		return nil, fmt.Errorf("the zip archive is larger than %d MiB: unpack the file that you want", maxArchiveSize/mib)
	}
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is written to those paths
		return nil, fmt.Errorf("the zip archive is damaged or incomplete: %w", err)
	}
	return archive, nil
}

// chooseEntry finds the archive's one ROM by its name or, failing that, by its contents.
func chooseEntry(entries []*zip.File) (*zip.File, error) {
	files := slices.DeleteFunc(slices.Clone(entries), isJunk)
	roms := slices.DeleteFunc(slices.Clone(files), func(f *zip.File) bool {
		return !slices.Contains(romExtensions, strings.ToLower(path.Ext(f.Name)))
	})
	if len(roms) == 0 && len(files) <= maxCandidates {
		roms = slices.DeleteFunc(files, func(f *zip.File) bool {
			_, err := parseEntry(f)
			return errors.Is(err, errNoHeader) || errors.Is(err, errEmpty) || err != nil && len(files) > 1
		})
	}
	switch {
	case len(roms) == 0:
		return nil, errors.New("the zip archive holds no SNES ROM (.sfc or .smc)")
	case slices.ContainsFunc(roms, func(f *zip.File) bool { return f.CRC32 != roms[0].CRC32 }):
		return nil, fmt.Errorf("the zip archive holds %d ROMs, among them %q and %q: unpack the one that you want",
			len(roms), roms[0].Name, roms[len(roms)-1].Name)
	}
	return roms[0], nil
}

// isJunk matches folders and the resource forks that macOS adds under a ROM's own name.
func isJunk(f *zip.File) bool {
	name := "/" + strings.ReplaceAll(f.Name, `\`, "/")
	return strings.HasSuffix(name, "/") || strings.Contains(name, "/__MACOSX/") || strings.HasPrefix(path.Base(name), "._")
}

func parseEntry(entry *zip.File) (*Image, error) {
	const encrypted = 1
	if entry.Flags&encrypted != 0 {
		return nil, errors.New("it has a password: unpack it first")
	}
	if entry.UncompressedSize64 > MaxROMSize+copierHeaderSize { // the reader holds an entry to this size
		return nil, errTooLarge
	}
	r, err := entry.Open()
	if err != nil {
		return nil, fmt.Errorf("%w: unpack it with another program", err)
	}
	defer r.Close()
	file, err := io.ReadAll(r)
	if err != nil {
		return nil, fmt.Errorf("it is damaged: %w", err)
	}
	return parseROM(file)
}
