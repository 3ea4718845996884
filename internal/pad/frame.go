package pad

// A Frame is one frame's inputs at any width. Frames of one match compare with ==,
// and the zero Frame has nothing touched.
type Frame struct {
	// First has each player's first word, which is all that a pad has.
	First Row
	// rest has the later words of each player in turn, high byte first. It is
	// empty, and players is 0, if they are all zero.
	rest    string
	players uint8
}

// FrameOf takes player 1's words, then player 2's, and so on.
func FrameOf(row []uint16, players int) (f Frame) {
	if len(row) <= players {
		copy(f.First[:], row)
		return f
	}
	width, touched := len(row)/players, false
	rest := make([]byte, 0, 2*len(row))
	for seat := range players {
		f.First[seat] = row[seat*width]
		for _, word := range row[seat*width+1 : (seat+1)*width] {
			rest, touched = append(rest, byte(word>>8), byte(word)), touched || word != 0
		}
	}
	if touched {
		f.rest, f.players = string(rest), uint8(players)
	}
	return f
}

// Word is one of a player's words. Both count from 0.
func (f Frame) Word(seat, index int) uint16 {
	if index == 0 {
		return f.First[seat]
	}
	if seat >= int(f.players) {
		return 0
	}
	at := seat*len(f.rest)/int(f.players) + 2*(index-1)
	return uint16(f.rest[at])<<8 | uint16(f.rest[at+1])
}

// Append appends the row that FrameOf takes, with so many words for each player.
func (f Frame) Append(row []uint16, players, words int) []uint16 {
	for seat := range players {
		for index := range words {
			row = append(row, f.Word(seat, index))
		}
	}
	return row
}

// Wide is the whole row, or nil if First says all.
func (f Frame) Wide() []uint16 {
	if f.rest == "" {
		return nil
	}
	return f.Append(nil, int(f.players), 1+len(f.rest)/2/int(f.players))
}

// Without has one player touch nothing.
func (f Frame) Without(seat int) Frame {
	row := f.Wide()
	if f.First[seat] = 0; row == nil {
		return f
	}
	width := len(row) / int(f.players)
	clear(row[seat*width:][:width])
	return FrameOf(row, int(f.players))
}

// SameFor reports whether one player has the same input in both frames.
func (f Frame) SameFor(seat int, other Frame) bool {
	if f.rest == other.rest {
		return f.First[seat] == other.First[seat]
	}
	words := 1 + max(len(f.rest), len(other.rest))/2/int(max(f.players, other.players))
	for index := range words {
		if f.Word(seat, index) != other.Word(seat, index) {
			return false
		}
	}
	return true
}

// MaxBytes is the widest input of one player.
const MaxBytes = 32

// Words is how many hold an input of so many bytes, where 0 stands for a pad.
func Words(bytes int) int { return max((bytes+1)/2, 1) }

// Names are those of the buttons, from the highest bit down.
var Names = [...]string{"b", "y", "select", "start", "up", "down", "left", "right", "a", "x", "l", "r"}
