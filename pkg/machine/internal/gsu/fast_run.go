package gsu

// fastPath is all that the fast mode adds. None of it is state.
type fastPath struct {
	on bool

	// end and missing are the limits of runSteps, and current is where it goes on after a call.
	end     int32
	missing needs
	current *step

	discarded uint16 // the result of a step that has none
	banks     banks
	pen       pen
	views     viewStore
	steps     *stepStore
}

func (f *fastPath) turnOn() {
	f.on, f.steps, f.views.byKey = true, new(stepStore), map[viewKey]*view{}
}

// stopRule says whether a run may include a STOP, or ends before it.
type stopRule bool

const throughStop, untilStop stopRule = true, false

// run has the result of execute.
func (g *GSU) run(end int32, rule stopRule) {
	const (
		shortestRun       = 12  // clocks that repay the search for a step
		interpretedClocks = 128 // at a time, of code that has no steps
	)
	for g.running && g.now < end {
		until := g.now + 1
		if end-g.now >= shortestRun && g.hasSteps() {
			until = g.runDecoded(end)
		} else if rule == throughStop {
			until += interpretedClocks
		}
		before := g.now
		if until = min(until, end); before >= until {
			continue
		}
		if rule == untilStop && g.pipeline == opcodeSTOP {
			return
		}
		if g.execute(until); g.now == before {
			return // it waits for a bus
		}
	}
}

// hasSteps leaves out code that is fetched from RAM, which may change, and a window that only a damaged state has.
func (g *GSU) hasSteps() bool {
	return g.fast.on && g.cbr%lineSize == 0 && (!inRAM(g.pbr) || g.r[regPC]-g.cbr < cacheSize)
}

// runDecoded runs steps for as long as it can, and returns the time up to which execute must take over.
// That covers one instruction, or no more than a step, which holds no STOP.
func (g *GSU) runDecoded(end int32) int32 {
	f := &g.fast
	if f.steps.full() || f.views.full() {
		f.steps.empty()
		f.views.empty()
	}
	g.updateView()
	g.updateBanks()
	g.updatePen()
	f.end, f.missing = end, ^(needs(g.validLines) | needs(g.scmr&(scmrRON|scmrRAN))<<busShift)
	for s := f.steps.find(f.views.current.id, g.place()); ; {
		last, jumped := g.runSteps(s)
		if s = last; jumped {
			start := last.taken.start
			start.pc = g.r[regPC]
			s = f.steps.find(last.view, start)
			last.taken = s
		}
		g.goTo(&s.start)
		switch {
		case f.steps.full():
			return g.now
		case jumped:
		case s.needs == needsDecoding:
			if g.decodeStep(s); s.needs == needsDecoding {
				return g.now + 1
			}
		case s.needs&f.missing&^needsIdleROM != 0:
			// The run ends with the loading of a line, which may not hold what s was decoded from.
			return g.now + max(min(s.clocks, lineSize*g.access), 1)
		default:
			return end
		}
	}
}
