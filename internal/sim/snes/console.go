package snes

import (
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
