package gsu

import "math/bits"

// Steps outlive the flushing of the cache and the loading of a state. They are decoded
// from a view's copy of the cache, and a line counts as present only once it has been
// compared with that copy. Code outside the cache is decoded only from ROM, which never changes.

// viewKey is the registers that decide where code comes from and how long it takes.
type viewKey struct {
	cbr                     uint16
	pbr                     uint8
	fastClock, fastMultiply bool
}

type view struct {
	key viewKey
	// id marks the view's steps. A new one disowns them all.
	id          uint32
	copiedLines uint32
	cache       [cacheSize]byte
}

const maxViews = 1024

type viewStore struct {
	current *view
	byKey   map[viewKey]*view
	lastID  uint32
}

func (v *viewStore) full() bool { return len(v.byKey) >= maxViews }

func (v *viewStore) empty() {
	v.current, v.lastID = nil, 0
	clear(v.byKey)
}

func (v *viewStore) renew(old *view) {
	v.lastID++
	old.id, old.copiedLines = v.lastID, 0
}

// updateView makes the current view agree with the registers and with every loaded line.
func (g *GSU) updateView() {
	views := &g.fast.views
	key := viewKey{g.cbr, g.pbr, g.fastClock, g.cfgr&cfgrFastMultiply != 0}
	if views.current == nil || views.current.key != key {
		if views.current = views.byKey[key]; views.current == nil {
			views.current = &view{key: key}
			views.byKey[key] = views.current
			views.renew(views.current)
		}
		g.comparedLines = 0
	}
	for v := views.current; g.validLines&^g.comparedLines != 0; {
		n := bits.TrailingZeros32(g.validLines &^ g.comparedLines)
		loaded, copied := (*line)(g.cache[n*lineSize:]), (*line)(v.cache[n*lineSize:])
		if v.copiedLines>>n&1 != 0 && *loaded != *copied {
			views.renew(v)
			g.comparedLines = 0
		}
		*copied = *loaded
		v.copiedLines |= 1 << n
		g.comparedLines |= 1 << n
	}
}
