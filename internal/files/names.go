package files

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// CheckOutputs finds, before any work is done, an output that could not be
// written, or that would replace another output or a file that is read. Empty
// paths are passed over.
func CheckOutputs(outputs []string, read ...string) error {
	for i, path := range outputs {
		if path == "" {
			continue
		}
		if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
			return fmt.Errorf("cannot write %s: there is no folder %s", path, filepath.Dir(path))
		}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			return fmt.Errorf("cannot write %s: it is a folder", path)
		}
		if err := CheckDistinct(path, slices.Concat(read, outputs[:i])...); err != nil {
			return err
		}
	}
	return nil
}

// CheckDistinct fails if writing output would replace one of the others, under whatever name.
func CheckDistinct(output string, others ...string) error {
	if info, err := os.Stat(output); err == nil && !info.Mode().IsRegular() {
		return nil // any number of outputs may go to /dev/null
	}
	if slices.ContainsFunc(others, func(other string) bool { return other != "" && Same(output, other) }) {
		return fmt.Errorf("%s is named twice, and writing it would lose its other contents: choose another name", output)
	}
	return nil
}

// Same reports whether two paths lead to one file, which need not exist yet.
func Same(a, b string) bool {
	a, b = Resolve(a), Resolve(b)
	return sameExisting(a, b) || filepath.Base(a) == filepath.Base(b) && sameExisting(filepath.Dir(a), filepath.Dir(b))
}

func sameExisting(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// knownEndings promise a format to whoever sees the name. Any other, such as
// .bin, .dat or none at all, promises nothing.
var knownEndings = strings.Fields(`
	.png .jpg .jpeg .gif .bmp .webp .tif .tiff .avif .heic .ico .ppm .tga .svg
	.wav .mp3 .ogg .oga .opus .flac .aac .m4a .aif .aiff .wma .spc
	.mp4 .m4v .webm .mkv .avi .mov .mpg .mpeg .wmv
	.bk2 .bkm .lsmv .smv .zmv .mmo .fm2 .tasproj .slp
	.zip .7z .rar .tar .gz .tgz .bz2 .xz .zst
	.txt .md .csv .tsv .json .jsonl .ndjson .toml .yaml .yml .xml .html .htm
	.pdf .doc .docx .xls .xlsx .ods .parquet .arrow .sqlite .db
	.sfc .smc .srm .state .frz .mss .fingerprint`)

// Ending is a path's ending, in lower case and with its dot.
func Ending(path string) string { return strings.ToLower(filepath.Ext(path)) }

// EndingError says that a name promises another format than would be written.
type EndingError struct {
	Path string
	// What would be written, and the endings that suit it.
	What string
	Own  []string
}

func (e *EndingError) Error() string {
	remedy := "choose another ending"
	if len(e.Own) > 0 {
		remedy = "end the name in " + strings.Join(e.Own, " or ")
	}
	return fmt.Sprintf("%s would hold %s, which its ending does not say: %s", e.Path, e.What, remedy)
}

// CheckEnding gives an *EndingError if path has the ending of a well-known
// format, other than the own ones of what would be written there.
func CheckEnding(path, what string, own ...string) error {
	if ending := Ending(path); slices.Contains(knownEndings, ending) && !slices.Contains(own, ending) {
		return &EndingError{path, what, own}
	}
	return nil
}
