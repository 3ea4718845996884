package obc1

import "github.com/snesbench/snesbench/pkg/machine/internal/cart"

// LendPagesWith lets the console use the pages without ports directly, for good: they are plain RAM.
func (o *OBC1) LendPagesWith(empty cart.ConsolePages) { o.pages = empty }

// Independent is true of every access, since the chip has no time of its own.
func (o *OBC1) Independent(uint32, bool) bool { return true }

func (o *OBC1) lend(address uint32) {
	if offset := int(address % RAMSize); offset/cart.PageSize != portFirstByte/cart.PageSize {
		o.pages.Lend(address, cart.PageOf(o.ram, offset), cart.PageOf(o.ram, offset))
	}
}
