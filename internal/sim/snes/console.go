package snes

import (
	"fmt"

	"github.com/snesbench/snesbench/internal/sim"
	"github.com/snesbench/snesbench/pkg/machine"
)

func (b backend) Refilled(fill sim.Fill) sim.Backend {
	b.source.RAMFill = fill
	return b
}

func ramFill(fill sim.Fill) machine.RAMFill {
	switch fill.Kind() {
	case sim.FillOnes:
		return machine.RAMFill{Byte: 0xFF}
	case sim.Fill55:
		return machine.RAMFill{Byte: 0x55}
	case sim.FillRandom:
		seed, _ := fill.Seed()
		return machine.RAMFill{Random: true, Seed: seed}
	}
	return machine.RAMFill{}
}

// startDate reads a sim.Console's Date.
func startDate(text string) (d machine.Date, err error) {
	if text == "" {
		return d, nil
	}
	if _, err := fmt.Sscanf(text, "%d-%d-%dT%d:%d:%d", &d.Year, &d.Month, &d.Day, &d.Hour, &d.Minute, &d.Second); err != nil {
		return d, fmt.Errorf("%q is not a date: %w", text, err)
	}
	return d, nil
}
