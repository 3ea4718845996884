package cx4

const pageWords = 256

type cachePage struct {
	address uint32            `state:"address"`
	valid   bool              `state:"valid"`
	locked  bool              `state:"locked"`
	words   [pageWords]uint16 `state:"words"`
}

type cache struct {
	// base is the address of the program's page 0.
	base    uint32 `state:"base"`
	current uint8  `state:"current,max=1"`
	// preload is the console's request to load a page without running it.
	preload bool         `state:"preload"`
	pages   [2]cachePage `state:"pages"`
}

// findPage makes the processor's page the current one. If neither holds it, it is
// loaded into the other, or into this one if the other is locked. With both locked it fails.
func (c *Cx4) findPage() bool {
	cache := &c.cache
	address := cache.addressOf(c.page)
	if cache.pages[cache.current&1].holds(address) {
		return true
	}
	cache.current ^= 1
	if cache.pages[cache.current&1].holds(address) {
		return true
	}
	if cache.pages[cache.current&1].locked {
		cache.current ^= 1
	}
	page := &cache.pages[cache.current&1]
	if !page.locked {
		c.loadPage(page, address)
	}
	return !page.locked
}

// preloadPage loads the page that the console has named into the half of the cache that it has chosen, locked or not.
func (c *Cx4) preloadPage() {
	c.cache.preload = false
	c.loadPage(&c.cache.pages[c.cache.current&1], c.cache.addressOf(c.startPage))
}

func (c *cache) addressOf(page uint16) uint32 { return (c.base + uint32(page)*2*pageWords) & wordMask }

func (p *cachePage) holds(address uint32) bool { return p.valid && p.address == address }

// loadPage takes an access for each byte, as the ROM's bus has eight bits.
func (c *Cx4) loadPage(page *cachePage, address uint32) {
	page.address, page.valid = address, true
	for i := range uint32(2 * pageWords) {
		in, offset := c.locate(address + i)
		word := &page.words[i/2]
		*word = *word>>8 | uint16(c.load(in, offset))<<8
		c.stall += c.cycles(in)
		c.stallHasBus = c.stallHasBus || in == inROM || in == inCartRAM
	}
}

// advance steps over an instruction. Off the end of the cache's first page, the
// program goes on in the second, with farPage. Off the end of that, it stops.
func (c *Cx4) advance() {
	if c.pc++; c.pc == 0 {
		c.leavePage()
	}
}

func (c *Cx4) leavePage() {
	last := c.cache.current == 1
	if c.cache.current = 1; last || c.cache.pages[1].locked {
		c.stop()
	} else if c.page = c.farPage; !c.findPage() {
		c.stop()
	}
}
