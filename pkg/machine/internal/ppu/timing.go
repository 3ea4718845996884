package ppu

// The size of a picture.
const (
	width       = 256
	shortHeight = 224
	tallHeight  = 239
)

// The schedule of a line, in master clocks from its start. An event at clock t
// sees the writes made at t and before.
const (
	dotClocks = 4

	// Backgrounds are fetched a column of 8 pixels at a time, ahead of the pixels.
	columns      = width/8 + 1
	columnClocks = 8 * dotClocks

	// Pixels are composed one a dot.
	firstPixel = 58
	lastPixel  = firstPixel + (width-1)*dotClocks

	// The sprites of the next line are found by a scan of OAM, one entry a
	// slot; then their tiles are fetched, one a slot.
	slotClocks  = 2 * dotClocks
	spriteFetch = 1080

	// The pixel pipeline owns CGRAM between these.
	cgramBusyFrom  = 88
	cgramBusyUntil = 1096

	endOfLine = 1368
)

// mapFetchClock is when, within a column, each mode reads each background's
// tilemap: a dot apart, the last background first.
var mapFetchClock = [8][4]uint8{0: {12, 8, 4, 0}, 1: {8, 4, 0}, 2: {4}, 3: {4}, 4: {4}, 5: {4}, 6: {4}}

// eventsBefore counts how many of limit events, the first at clock first and
// the rest a period apart, come before clock h.
func eventsBefore(h, first, period, limit int) int {
	return min(max(h-first+period-1, 0)/period, limit)
}

// dotAt is the horizontal counter at clock h. Dots 323 and 327 last six clocks,
// except on the short line.
func dotAt(h, lineClocks int) int {
	const (
		shortLine = 1360
		longDot1  = 323 * dotClocks
		longDot2  = 327*dotClocks + 2
	)
	switch {
	case lineClocks == shortLine || h <= longDot1:
	case h <= longDot2:
		h -= 2
	default:
		h -= 4
	}
	return h / dotClocks
}
