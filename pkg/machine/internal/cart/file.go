package cart

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"slices"
	"strings"
)

const (
	maxArchiveSize = 64 * mib
	// maxCandidates bounds the work that an archive can ask for.
	maxCandidates = 16
)

var romExtensions = []string{".sfc", ".smc", ".swc", ".fig"}

// Open loads the ROM or zip archive at path, which may be a pipe.
func Open(path string) (*Image, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	file, err := io.ReadAll(io.LimitReader(f, maxArchiveSize+1))
	if err != nil {
		return nil, err
	}
	image, err := Parse(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return image, nil
}

// Parse loads the contents of a ROM file or of a zip archive. It does not keep file.
func Parse(file []byte) (*Image, error) {
	if !bytes.HasPrefix(file, []byte("PK\x03\x04")) && !bytes.HasPrefix(file, []byte("PK\x05\x06")) {
		return parseROM(file)
	}
	if len(file) > maxArchiveSize {
		return nil, fmt.Errorf("the zip archive is larger than %d MiB: unpack the ROM that you want", maxArchiveSize/mib)
	}
	archive, err := zip.NewReader(bytes.NewReader(file), int64(len(file)))
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // nothing is written to those paths
		return nil, fmt.Errorf("the zip archive is damaged or incomplete: %w", err)
	}
	entry, err := chooseEntry(archive.File)
	if err != nil {
		return nil, err
	}
	image, err := parseEntry(entry)
	if err != nil {
		return nil, fmt.Errorf("%q in the zip archive: %w", entry.Name, err)
	}
	return image, nil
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
