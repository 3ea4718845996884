package cx4

import "github.com/snesbench/snesbench/pkg/machine/internal/cart"

var _ cart.PageLender = (*Cx4)(nil)

type page = *[cart.PageSize]byte

// LendPagesWith lets the console use the memories directly while the chip has nothing
// to do. That is exact because only the console's write to a port can give it work.
func (c *Cx4) LendPagesWith(empty cart.ConsolePages) { c.pages = empty }

func (c *Cx4) lend(address uint32, in area, offset int) {
	if c.busy() || !c.pages.Wants(address) {
		return
	}
	switch start := offset &^ (cart.PageSize - 1); {
	case in == inROM:
		c.pages.Lend(address, page(c.rom[start:]), nil)
	case in == inRAM && start == 0: // the rest shares its page with the ports
		c.pages.Lend(address, page(c.ram[:]), page(c.ram[:]))
	case in == inCartRAM && len(c.cartRAM) >= cart.PageSize:
		c.pages.Lend(address, page(c.cartRAM[start:]), page(c.cartRAM[start:]))
	}
}

func (c *Cx4) recallPagesIfBusy() {
	if c.busy() {
		c.pages.Recall()
	}
}
