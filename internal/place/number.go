package place

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A symbol file often leaves out what a comparison needs: how wide a variable is,
// and whether a name is a variable at all. A wrong guess would pass a test, so none is made.

// FindNumber is Find for a number in memory. It refuses a label whose width is unknown.
func (f *Finder) FindNumber(text string) (Place, error) {
	p, err := f.Find(text)
	found, unknown := f.Symbols().find(text)
	if err != nil || unknown != nil || p.Size > 0 || found.kind == constant || p.Memory == Bus || p.Memory == ROM {
		return p, err
	}
	_, followed := slices.BinarySearchFunc(f.labels()[p.Memory], p.Offset+1, label.compareTo)
	if !followed {
		return p, fmt.Errorf("the symbol file does not say how many bytes %s has: write %[1]s+0 for one, or %[1]s..%[1]s+1 for two", text)
	}
	return p, nil
}

func (l label) compareTo(offset int) int { return cmp.Compare(l.offset, offset) }

// IsVariable says whether text, such as "hp" or "MAX+1", stands for what is in memory
// when it is compared with the variable other. If not, it is a number.
func (f *Finder) IsVariable(text, other string) (bool, error) {
	found, ok := f.firstSymbol(text)
	if !ok {
		return false, nil
	}
	beside, _ := f.firstSymbol(other)
	namedAsConstant := strings.Contains(found.name, scopeMark) || inCapitals(found.name) && !inCapitals(beside.name)
	if found.kind == unmarked && namedAsConstant || found.kind == constant && beside.kind == constant && !namedAsConstant {
		return false, fmt.Errorf("the symbol file does not say whether %s is a constant or a variable: write its value, %d, or %s for the byte there",
			found.name, found.value, f.At(uint32(found.value)%addressEnd))
	}
	return found.kind != constant, nil
}

func (f *Finder) firstSymbol(sum string) (symbol, bool) {
	name, _, _ := strings.Cut(strings.Replace(sum, "..", "+", 1), "+")
	found, err := f.Symbols().find(strings.TrimSpace(name))
	return found, err == nil
}

func inCapitals(name string) bool { return name != "" && name == strings.ToUpper(name) }
