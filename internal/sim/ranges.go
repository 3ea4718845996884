package sim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/snesbench/snesbench/internal/place"
)

// ByteRange is a run of offsets, both ends included.
type ByteRange struct{ First, Last int }

// String is "0x10", or "0x10-0x13".
func (r ByteRange) String() string {
	if r.First == r.Last {
		return fmt.Sprintf("%#x", r.First)
	}
	return fmt.Sprintf("%#x-%#x", r.First, r.Last)
}

// ByteRanges rise, and neither overlap nor touch. Their text is a list such as
// "0x10-0x13,0x80".
type ByteRanges []ByteRange

// Union returns these ranges with more, which may come in any order.
func (rs ByteRanges) Union(more ...ByteRange) ByteRanges {
	all := slices.Concat(rs, more)
	slices.SortFunc(all, func(a, b ByteRange) int { return cmp.Compare(a.First, b.First) })
	var merged ByteRanges
	for _, r := range all {
		if n := len(merged) - 1; n >= 0 && r.First-1 <= merged[n].Last {
			merged[n].Last = max(merged[n].Last, r.Last)
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

// Outside returns the parts of the first size bytes that are in no range.
func (rs ByteRanges) Outside(size int) (rest ByteRanges) {
	next := 0
	for _, r := range rs {
		if end := min(r.First, size); next < end {
			rest = append(rest, ByteRange{next, end - 1})
		}
		next = min(r.Last, size-1) + 1
	}
	if next < size {
		rest = append(rest, ByteRange{next, size - 1})
	}
	return rest
}

// Covers reports whether every offset of the others is in these.
func (rs ByteRanges) Covers(others ByteRanges) bool { return rs.Union(others...).Bytes() == rs.Bytes() }

// Offsets lists each offset covered.
func (rs ByteRanges) Offsets() (offsets []int) {
	for _, r := range rs {
		for at := r.First; at <= r.Last; at++ {
			offsets = append(offsets, at)
		}
	}
	return offsets
}

// Bytes counts the offsets covered.
func (rs ByteRanges) Bytes() (count int) {
	for _, r := range rs {
		count += r.Last - r.First + 1
	}
	return count
}

func (rs ByteRanges) String() string {
	parts := make([]string, len(rs))
	for i, r := range rs {
		parts[i] = r.String()
	}
	return strings.Join(parts, ",")
}

// Set adds the ranges of a list. Offsets are decimal, or hex after 0x or $, and
// a range is FIRST-LAST or FIRST..LAST.
func (rs *ByteRanges) Set(text string) error {
	var more []ByteRange
	for item := range strings.SplitSeq(text, ",") {
		from, to, isRange := strings.Cut(strings.Replace(item, "..", "-", 1), "-")
		if !isRange {
			to = from
		}
		first, firstErr := place.ParseOffset(from)
		last, lastErr := place.ParseOffset(to)
		if cmp.Or(firstErr, lastErr) != nil || last < first {
			return fmt.Errorf("%q is not an offset such as 0x80, or a rising range such as 0x10-0x13", item)
		}
		more = append(more, ByteRange{first, last})
	}
	*rs = rs.Union(more...)
	return nil
}

// MarshalText gives the list.
func (rs ByteRanges) MarshalText() ([]byte, error) { return []byte(rs.String()), nil }

// UnmarshalText reads the list.
func (rs *ByteRanges) UnmarshalText(text []byte) error {
	if *rs = nil; len(text) == 0 {
		return nil
	}
	return rs.Set(string(text))
}
