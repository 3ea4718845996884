package assets

import (
	"fmt"
	"strings"
)

// pictures are the drawings of one art file, by name.
type pictures map[string]*canvas

// parsePictures reads an art file: comments, a "key" line that lists the
// colours' letters, then pictures, each a "[name]" line and rows of letters.
func parsePictures(text string) (pictures, error) {
	drawn := pictures{}
	var key string
	var picture *canvas
	for number, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		switch {
		case line == "":
		case line[0] == '[':
			picture = &canvas{}
			drawn[strings.Trim(line, "[]")] = picture
		case picture == nil:
			if letters, ok := strings.CutPrefix(line, "key "); ok {
				key = letters
			}
		default:
			if err := picture.appendRow(line, key); err != nil {
				return nil, fmt.Errorf("line %d: %w", number+1, err)
			}
		}
	}
	return drawn, nil
}

func (c *canvas) appendRow(row, key string) error {
	if c.height > 0 && len(row) != c.width {
		return fmt.Errorf("the row has %d pixels, but those above have %d", len(row), c.width)
	}
	for _, letter := range strings.ReplaceAll(row, " ", key[:min(1, len(key))]) {
		colour := strings.IndexRune(key, letter)
		if colour < 0 {
			return fmt.Errorf("%q is not in the key", letter)
		}
		c.pixels = append(c.pixels, byte(colour))
	}
	c.width = len(row)
	c.height++
	return nil
}
