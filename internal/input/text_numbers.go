package input

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var frameHeading = regexp.MustCompile(`(?i)^[\s"]*(?:frames?|ticks?)[ _]?(?:#|no\.?|nr\.?|num|number|index|id|count)?[\s"]*$`)

// numbering checks that a table's rows are the frames that they are played as.
type numbering struct {
	// column holds the frames' numbers, if the heading has one.
	column    int
	hasColumn bool
	// first is the number of the first row, once any row has shown one.
	first    int
	hasFirst bool
	// Rows of empty cells may be spacing, or frames with nothing pressed. They
	// matter only once a frame follows that has no number.
	pendingEmpty, empty, firstEmptyLine int
}

func (n *numbering) noteEmpty(line int) {
	if n.pendingEmpty++; n.empty+n.pendingEmpty == 1 {
		n.firstEmptyLine = line
	}
}

// check takes the cells of the row that is played as the given frame.
func (n *numbering) check(cells []string, frame int) error {
	pending := n.pendingEmpty
	n.pendingEmpty = 0
	cell := ""
	if n.hasColumn && n.column < len(cells) {
		cell = strings.Trim(cells[n.column], "\" \t")
	}
	number, err := strconv.Atoi(cell)
	switch {
	case err != nil:
		n.empty += pending
	case !n.hasFirst:
		n.first, n.hasFirst = number-frame, true
	case number != n.first+frame:
		return fmt.Errorf("frame %d stands where frame %d should, and each row is played for one frame: "+
			"write a row for every frame, in order, or delete the column of frames to play the rows as they stand", number, n.first+frame)
	}
	return nil
}

func (n *numbering) warn(r *Recording) {
	if n.empty > 0 {
		r.warnf("%d rows of empty cells, the first at line %d, are skipped, so later presses come that much sooner: write 0 in each cell for a frame with nothing pressed", n.empty, n.firstEmptyLine)
	}
}
