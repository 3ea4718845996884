package gsu

// The fast mode runs steps instead of bytes. A step is one instruction, decoded
// together with the prefixes, NOPs and plain jumps before it, and linked to the
// steps that can follow.
//
// That is exact because a step is found by all that its decoding depends on: the
// place where it starts and the view of the code. And it runs only as a whole:
// if it might wait for a bus, load a line or pass the end of the run, execute takes over.

// place is the part of State that says what runs next. A delay slot is a place like any other.
type place struct {
	prefix   prefix
	pc       uint16
	pipeline uint8
}

func (g *GSU) place() place { return place{g.prefix, g.r[regPC], g.pipeline} }

func (g *GSU) goTo(p *place) { g.prefix, g.r[regPC], g.pipeline = p.prefix, p.pc, p.pipeline }

// needs is what a step must have to run. The low 32 bits are lines of the cache, as in validLines.
type needs uint64

const (
	needsIdleROM needs = 1 << (32 + iota) // the ROM buffer is not being filled
	needsDecoding
	needsInterpreter

	busShift = 32 // from SCMR's bits, which lie above those three
	needsRAM = needs(scmrRAN) << busShift
	needsROM = needs(scmrRON) << busShift
)

type step struct {
	// next follows the step. taken is a branch's other way, or where a jump went last time.
	next, taken *step
	needs       needs
	// clocks is all of its time that does not depend on a buffer.
	clocks int32
	action action
	// finishes marks the second half of an instruction that writes R14 or R15. A run cannot end before it.
	finishes bool
	// a and b are the operands: registers, or the constants.
	a, b, result *uint16
	constants    [2]uint16

	view     uint32
	start    place
	sameHash *step
}

const (
	stepsInBlock = 512
	maxSteps     = 64 * stepsInBlock
	stepHashes   = 4096
	// stepsInRound is the most that one turn of runDecoded's loop adds.
	stepsInRound = 8
)

// stepStore holds the steps. It grows to maxSteps, and is then emptied.
type stepStore struct {
	blocks []*[stepsInBlock]step
	count  int
	hashed [stepHashes]*step
}

func (s *stepStore) add() *step {
	if s.count == len(s.blocks)*stepsInBlock {
		s.blocks = append(s.blocks, new([stepsInBlock]step))
	}
	added := &s.blocks[s.count/stepsInBlock][s.count%stepsInBlock]
	*added = step{}
	s.count++
	return added
}

// find gives the step that starts at a place, which may be still to decode.
func (s *stepStore) find(view uint32, start place) *step {
	const spread = 613 // keeps the views of one address apart
	first := &s.hashed[(view*spread+uint32(start.pc))%stepHashes]
	for known := *first; known != nil; known = known.sameHash {
		if known.start == start && known.view == view {
			return known
		}
	}
	added := s.add()
	added.view, added.start, added.needs = view, start, needsDecoding
	added.sameHash, *first = *first, added
	return added
}

func (s *stepStore) full() bool { return s.count > maxSteps-stepsInRound }

func (s *stepStore) empty() {
	s.count = 0
	clear(s.hashed[:])
}
