package impair

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/snesbench/snesbench/pkg/impair/internal/decimal"
)

// Duration is a time.Duration that files spell with a unit, such as "40ms".
type Duration time.Duration

// Std converts d to the standard library's type.
func (d Duration) Std() time.Duration { return time.Duration(d) }

func (d Duration) String() string { return strings.Replace(d.Std().String(), "µ", "u", 1) }

// MarshalText implements encoding.TextMarshaler.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	parsed, err := time.ParseDuration(compact(string(text)))
	if err != nil {
		return fmt.Errorf(`%q is not a time: write a number and a unit, such as "40ms" or "1.5s"`, text)
	}
	*d = Duration(parsed)
	return nil
}

// Chance is a probability in billionths. Files spell it as a percentage, such as "0.5%".
type Chance int64

// Units of Chance.
const (
	Percent Chance = 10_000_000
	Always         = 100 * Percent
)

func (c Chance) String() string { return formatScaled(int64(c), int64(Percent)) + "%" }

// MarshalText implements encoding.TextMarshaler.
func (c Chance) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler. It wants the percent sign,
// since a bare 0.5 could mean a half or a two-hundredth.
func (c *Chance) UnmarshalText(text []byte) error {
	number, signed := strings.CutSuffix(compact(string(text)), "%")
	value, ok := decimal.Scaled(number, int64(Percent))
	if !ok || !signed && value != 0 {
		return fmt.Errorf(`%q is not a percentage: write it like "2%%" or "0.5%%"`, text)
	}
	*c = Chance(value)
	return nil
}

// Packets is a mean number of packets, in thousandths.
type Packets int64

// Packet is the unit of Packets.
const Packet Packets = 1000

func (p Packets) String() string { return formatScaled(int64(p), int64(Packet)) }

// MarshalText implements encoding.TextMarshaler.
func (p Packets) MarshalText() ([]byte, error) { return []byte(p.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Packets) UnmarshalText(text []byte) error {
	value, ok := decimal.Scaled(compact(string(text)), int64(Packet))
	if !ok {
		return fmt.Errorf("%q is not a number of packets, such as 8 or 2.5", text)
	}
	*p = Packets(value)
	return nil
}

// BitRate is in bits a second. Files spell it with a unit, such as "256kbit".
type BitRate int64

var bitUnits = map[string]int64{"bit": 1, "kbit": 1e3, "mbit": 1e6, "gbit": 1e9}

func (r BitRate) String() string {
	for _, unit := range []string{"gbit", "mbit", "kbit"} {
		if int64(r) >= bitUnits[unit] {
			return formatScaled(int64(r), bitUnits[unit]) + unit
		}
	}
	return strconv.FormatInt(int64(r), 10) + "bit"
}

// Rounded keeps three digits.
func (r BitRate) Rounded() BitRate {
	step := BitRate(1)
	for r/step >= 1000 {
		step *= 10
	}
	return (r + step/2) / step * step
}

// MarshalText implements encoding.TextMarshaler.
func (r BitRate) MarshalText() ([]byte, error) { return []byte(r.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler. It refuses "mbps", which
// means bits to most people and bytes to tc.
func (r *BitRate) UnmarshalText(text []byte) error {
	spelled := strings.TrimSuffix(compact(string(text)), "/s")
	value, ok := parseQuantity(spelled, bitUnits)
	if !ok && spelled != "0" {
		return fmt.Errorf(`%q is not a rate: write it in bit, kbit, mbit or gbit, such as "256kbit"`, text)
	}
	*r = BitRate(value)
	return nil
}

// Distribution is the shape of jitter.
type Distribution uint8

// Uniform jitter stays within plus or minus Conditions.Jitter. For the others
// that is the scale, and a draw stays within four times it.
const (
	Uniform Distribution = iota
	Normal
	Pareto
	ParetoNormal
)

var distributionNames = []string{"uniform", "normal", "pareto", "paretonormal"}

func (d Distribution) String() string {
	if int(d) >= len(distributionNames) {
		return strconv.Itoa(int(d))
	}
	return distributionNames[d]
}

// MarshalText implements encoding.TextMarshaler.
func (d Distribution) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Distribution) UnmarshalText(text []byte) error {
	index := slices.Index(distributionNames, compact(string(text)))
	if index < 0 {
		return fmt.Errorf("unknown distribution %q: use one of %s", text, strings.Join(distributionNames, ", "))
	}
	*d = Distribution(index)
	return nil
}

func compact(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), "")) }

// parseQuantity reads a lower-case number that ends in one of the units.
func parseQuantity(text string, units map[string]int64) (int64, bool) {
	number := strings.TrimRight(text, "abcdefghijklmnopqrstuvwxyzµ%")
	scale, known := units[text[len(number):]]
	if !known {
		return 0, false
	}
	return decimal.Scaled(number, scale)
}

// formatScaled prints value/scale exactly, for a power of ten up to 1e9.
func formatScaled(value, scale int64) string {
	return strings.TrimSuffix(strings.TrimRight(big.NewRat(value, scale).FloatString(9), "0"), ".")
}
