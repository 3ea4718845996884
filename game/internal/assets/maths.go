package assets

// turn is a full circle, in the angles that sine takes.
const turn = 256

// unit is the peak of sine.
const unit = 1024

func abs(n int) int { return max(n, -n) }

// sine is Bhaskara's approximation, good to 2 parts in 1,000.
func sine(angle int) int {
	const half = turn / 2
	a := angle & (half - 1)
	p := a * (half - a)
	value := unit * 16 * p / (5*half*half - 4*p)
	if angle&half != 0 {
		return -value
	}
	return value
}

// length is that of the vector (x, y), rounded down.
func length(x, y int) int {
	root := max(abs(x), abs(y))
	for (root+1)*(root+1) <= x*x+y*y {
		root++
	}
	return root
}

// scatter is a repeatable random number from 0 to 255 for each pair.
func scatter(a, b int) int {
	h := uint32(a)*0x9E3779B1 + uint32(b)*0x7FEB352D + 1
	h = (h ^ h>>15) * 0x846CA68B
	h = (h ^ h>>13) * 0x9E3779B1
	return int(h >> 24)
}

// noise runs from 0 to 255, joining random values a cell apart. It repeats
// after period, which cell must divide.
func noise(seed, x, cell, period int) int {
	x = (x + period) % period
	i, part := x/cell, x%cell
	return (scatter(seed, i)*(cell-part) + scatter(seed, (i+1)%(period/cell))*part) / cell
}

// sineTable is one turn in the given number of little-endian words.
func sineTable(steps, peak int) []byte {
	var table []byte
	for step := range steps {
		value := sine(step*turn/steps) * peak / unit
		table = append(table, byte(value), byte(value>>8))
	}
	return table
}
