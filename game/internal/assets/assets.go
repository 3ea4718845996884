// Package assets turns the game's text art, and the scenery and instruments
// described here, into files for the assembler. It uses integers only, so
// every host produces the same bytes.
package assets

import (
	"fmt"
	"io/fs"
	"slices"
)

// Files maps a file's name to its contents.
type Files map[string][]byte

// symbols is the include file that tells the program where things are.
const symbols = "assets.inc"

// Build generates every asset from the text files in art.
func Build(art fs.FS) (Files, error) {
	files := Files{}
	for _, step := range []struct {
		source string
		add    func(Files, pictures)
	}{
		{"sprites.txt", addSprites},
		{"scenery.txt", addScenery},
		{"font.txt", addPanel},
	} {
		text, err := fs.ReadFile(art, step.source)
		if err != nil {
			return nil, err
		}
		drawn, err := parsePictures(string(text))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", step.source, err)
		}
		step.add(files, drawn)
	}
	addSamples(files)
	files["sine.bin"] = sineTable(turn, 64)
	files["ripple.bin"] = slices.Repeat(sineTable(turn/4, 3), 2)
	return files, nil
}

func (f Files) define(name string, value int) {
	f[symbols] = fmt.Appendf(f[symbols], "%s = %d\n", name, value)
}
