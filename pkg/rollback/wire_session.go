package rollback

// Version 2 puts an address after the header. On a link with the host, a packet of
// inputs then has a preface. The rest is as in version 1, with wider runs.

const (
	addressSize = 9
	prefaceSize = 17 // before the inputs held
	seatSize    = 13
	relaySize   = 7 // before the runs
	// maxPrefaceSize leaves out the relays, and has either a roster or a receipt.
	maxPrefaceSize = prefaceSize + 2 + 4*MaxPlayers + 4 + seatSize*MaxPlayers

	pieceSize = 1024
	// pieceWindow is how many pieces may be under way, from the first one missing.
	pieceWindow = 256
)

// The flags of a preface.
const (
	hasRoster  = 1 << iota // from the host
	hasReceipt             // to the host: the sender wants a state
)

// address says which stay in the match a packet belongs to, at each end.
type address struct {
	receiver                   uint8
	senderStint, receiverStint uint32
}

// preface is what the host and each other peer tell each other.
type preface struct {
	flags        uint8
	frame, filed int
	request      uint32          // how many states the guest has asked for in this stint
	held         [MaxPlayers]int // each player's inputs that the sender has, without a gap
	roster       roster          // without hasRoster, only the revision that the sender has
	receipt      receipt
	relays       []byte // each is a seat, a first frame, a count, and that many runs
}

// receipt says which pieces of a state have arrived.
type receipt struct {
	whole  int // without a gap
	beyond [pieceWindow / 8]byte
}

func (r *receipt) has(index int) bool {
	i := index - r.whole
	return i < 0 || i < pieceWindow && r.beyond[i/8]>>(i%8)&1 != 0
}

// piece is a part of the state before a frame.
type piece struct {
	request            uint32
	frame, size, index int
	data               []byte
}

func countPieces(size int) int { return max((size+pieceSize-1)/pieceSize, 1) }

// pieceBounds is where a piece lies in a state of the given size.
func pieceBounds(index, size int) (start, end int) {
	return index * pieceSize, min((index+1)*pieceSize, size)
}

func (m *message) hasPreface() bool {
	return m.kind == kindInputs && (m.sender == Host || m.receiver == Host)
}

func appendInts(b []byte, values ...int) []byte {
	for _, value := range values {
		b = wire.AppendUint32(b, uint32(value))
	}
	return b
}

func (m *message) appendSession(b []byte) []byte {
	b = append2(append(b, m.receiver), m.senderStint, m.receiverStint)
	if p := &m.piece; m.kind == kindPiece {
		return append(appendInts(wire.AppendUint32(b, p.request), p.frame, p.size, p.index), p.data...)
	}
	if !m.hasPreface() {
		return b
	}
	p := &m.preface
	b = append2(append(b, p.flags), p.request, p.roster.revision)
	b = appendInts(appendInts(b, p.frame, p.filed), p.held[:m.shape.Players]...)
	if p.flags&hasRoster != 0 {
		b = appendInts(b, p.roster.desyncAt)
		for _, seat := range p.roster.seats[:m.shape.Players] {
			b = appendInts(wire.AppendUint32(append(b, byte(seat.state)), seat.stint), seat.left, seat.back)
		}
	}
	if p.flags&hasReceipt != 0 {
		b = append(appendInts(b, p.receipt.whole), p.receipt.beyond[:]...)
	}
	return append(wire.AppendUint16(b, uint16(len(p.relays))), p.relays...)
}

func (m *message) parseSession(c *cursor) {
	to := (*[addressSize]byte)(c.field(addressSize))
	m.receiver, m.senderStint, m.receiverStint = to[0], wire.Uint32(to[1:]), wire.Uint32(to[5:])
	if p := &m.piece; m.kind == kindPiece {
		p.request, p.frame, p.size, p.index = c.uint32(), c.upTo(MaxFrames), c.upTo(MaxStateSize), 0
		p.index = c.upTo(countPieces(p.size) - 1)
		start, end := pieceBounds(p.index, p.size)
		p.data = c.take(end - start)
		c.require(len(c.rest) == 0)
	}
	if !m.hasPreface() {
		return
	}
	p := &m.preface
	fixed := (*[prefaceSize]byte)(c.field(prefaceSize))
	p.flags, p.request, p.roster.revision = fixed[0], wire.Uint32(fixed[1:]), wire.Uint32(fixed[5:])
	frame, filed := wire.Uint32(fixed[9:]), wire.Uint32(fixed[13:])
	p.frame, p.filed = int(frame), int(filed)
	latest, list := max(frame, filed), c.field(4*m.shape.Players)
	for seat := range m.shape.Players {
		held := wire.Uint32(list[4*seat : 4*seat+4])
		p.held[seat], latest = int(held), max(latest, held)
	}
	c.require(latest <= MaxFrames)
	if p.flags&hasRoster != 0 {
		p.roster.desyncAt = c.upTo(MaxFrames)
		for i := range m.shape.Players {
			p.roster.seats[i] = seat{seatState(c.uint8()), c.uint32(), c.upTo(MaxFrames), c.upTo(MaxFrames)}
			c.require(p.roster.seats[i].state <= seatEmpty)
		}
	}
	if p.flags&hasReceipt != 0 {
		p.receipt.whole = c.upTo(countPieces(MaxStateSize))
		copy(p.receipt.beyond[:], c.take(len(p.receipt.beyond)))
	}
	p.relays = c.take(c.uint16())
	relays := cursor{rest: p.relays}
	for len(relays.rest) > 0 {
		m.nextRelay(&relays)
	}
	c.require(!relays.bad)
}

func (m *message) nextRelay(c *cursor) (seat, first int, runs []byte) {
	seat, first = int(c.uint8()), c.upTo(MaxFrames)
	c.require(seat < m.shape.Players)
	return seat, first, c.take(c.uint16() * m.runSize())
}

// cursor reads fields in turn. After a fault it is bad and empty, and gives zeros.
type cursor struct {
	rest []byte
	bad  bool
}

func (c *cursor) require(ok bool) {
	if !ok {
		c.rest, c.bad = nil, true
	}
}

func (c *cursor) take(n int) (taken []byte) {
	if n > len(c.rest) {
		c.rest, c.bad = nil, true
		return nil
	}
	taken, c.rest = c.rest[:n], c.rest[n:]
	return taken
}

// field is take for numbers, with zeros after a fault.
func (c *cursor) field(size int) []byte {
	if taken := c.take(size); !c.bad {
		return taken
	}
	return zeros[:]
}

var zeros [4 * MaxPlayers]byte

func (c *cursor) uint8() uint8   { return c.field(1)[0] }
func (c *cursor) uint16() int    { return int(wire.Uint16(c.field(2))) }
func (c *cursor) uint32() uint32 { return wire.Uint32(c.field(4)) }

func (c *cursor) upTo(most int) int {
	value := c.uint32()
	if c.require(value <= uint32(most)); c.bad {
		return 0
	}
	return int(value)
}
