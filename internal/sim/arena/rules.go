package arena

import "github.com/snesbench/snesbench/internal/pad"

const (
	stageWidth   = screenWidth * one
	halfWidth    = 8 * one
	standHeight  = 44 * one
	crouchHeight = 28 * one
	startOffset  = 72 * one

	walkSpeed = 3 * one / 2
	jumpSpeed = 13 * one / 2
	gravity   = 3 * one / 8
	friction  = 13 * one / 16
	shotSpeed = 7 * one / 2
	shotLife  = 80

	fullHealth   = 1000
	fullMeter    = 100
	guardDivisor = 8 // a guarded hit does this fraction of its damage
	damageSpread = 8 // a clean hit does up to this much more, at random
	roundFrames  = 30 * 60
	pauseFrames  = 60

	// FNV-1a's prime, and the generator of Numerical Recipes. Both wrap by design.
	historyPrime     = 16777619
	randomMultiplier = 1664525
	randomIncrement  = 1013904223
)

// frame is one step of the rules over a state.
type frame struct {
	*state
	checked
}

func powerOn() (s state) {
	s.startRound()
	return s
}

func (s *state) startRound() {
	s.match.clock, s.match.pause = roundFrames, 0
	s.shots = [len(s.shots)]shot{}
	for i, x := range [2]fixed{startOffset, stageWidth - startOffset} {
		f := &s.fighters[i]
		*f = fighter{x: x, heading: int32(i), health: fullHealth, meter: f.meter, wins: f.wins, held: f.held}
	}
}

// step runs one frame.
func (s *state) step(inputs pad.Row) error {
	f := frame{state: s}
	f.count(&s.match.frame, 1)
	s.match.history = (s.match.history^uint32(inputs[0])<<16^uint32(inputs[1]))*historyPrime + 1
	switch {
	case inputs[0]&pad.Power != 0:
		*s = state{match: match{frame: s.match.frame, history: s.match.history}}
		s.startRound()
	case inputs[0]&pad.Reset != 0:
		s.startRound()
	}
	for player, word := range inputs[:2] {
		f.control(player, uint32(word))
		f.travel(&s.fighters[player])
	}
	f.separate()
	f.exchangeBlows()
	f.flyShots()
	f.referee()
	if f.overflowed {
		return ErrOverflow
	}
	return nil
}

func (f *frame) control(player int, word uint32) {
	me := &f.fighters[player]
	pressed := word &^ me.held
	me.held = word
	switch {
	case me.stun > 0:
		me.stun--
	case me.move().length > 0:
		f.count(&me.timer, 1)
		if me.action == fireball && me.timer == moves[fireball].startup {
			f.throw(player)
		}
		if me.timer >= me.move().length {
			me.action = stand
		}
	case me.health > 0:
		me.combo = 0
		if !f.beginMove(me, pressed) {
			me.takeStance(word)
		}
	}
}

func (f *frame) beginMove(me *fighter, pressed uint32) bool {
	if pressed == 0 {
		return false
	}
	for a := super; a >= jab; a-- {
		m := &moves[a]
		if pressed&m.button == 0 || me.meter < -m.meter {
			continue
		}
		me.action, me.timer, me.landed = a, 0, 0
		f.charge(me, m.meter)
		if m.lunge != 0 {
			me.vx = me.forward(m.lunge)
		}
		return true
	}
	return false
}

func (f *frame) charge(me *fighter, amount int32) {
	f.count(&me.meter, amount)
	me.meter = min(me.meter, fullMeter)
}

func (f *fighter) takeStance(word uint32) {
	f.action = stand
	switch {
	case f.y > 0:
	case word&pad.L != 0:
		f.action = guard
	case word&pad.Down != 0:
		f.action = crouch
	default:
		switch word & (pad.Left | pad.Right) {
		case pad.Left:
			f.vx = -walkSpeed
		case pad.Right:
			f.vx = walkSpeed
		}
		if word&pad.Up != 0 {
			f.vy = jumpSpeed
		}
	}
}

func (f *frame) travel(me *fighter) {
	me.x = onStage(f.add(me.x, me.vx))
	me.y = f.add(me.y, me.vy)
	if me.y > 0 {
		me.vy = f.sub(me.vy, gravity)
		return
	}
	me.y, me.vy, me.vx = 0, 0, f.mul(me.vx, friction)
}

func onStage(x fixed) fixed { return min(max(x, halfWidth), stageWidth-halfWidth) }

// separate turns free fighters to face each other and keeps their bodies apart.
func (f *frame) separate() {
	left, right := &f.fighters[0], &f.fighters[1]
	if left.x > right.x {
		left, right = right, left
	}
	if left.move().length == 0 {
		left.heading = 0
	}
	if right.move().length == 0 {
		right.heading = 1
	}
	overlap := 2*halfWidth - (right.x - left.x)
	if overlap > 0 && f.distance(left.y, right.y) < crouchHeight {
		left.x, right.x = onStage(left.x-overlap/2), onStage(right.x+overlap/2)
	}
}

// exchangeBlows finds both fighters' hits before it applies either, so that
// neither player wins a tie.
func (f *frame) exchangeBlows() {
	var blows [2]*move
	for i := range f.fighters {
		me, foe := &f.fighters[i], &f.fighters[1-i]
		if m := me.move(); me.landed == 0 && me.striking() &&
			f.touches(foe, me.x+me.forward(m.reach/2), f.add(me.y, m.level), m.reach/2) {
			blows[i], me.landed = m, 1
		}
	}
	for i, m := range blows {
		if m != nil {
			f.hit(&f.fighters[1-i], m, f.fighters[i].forward(m.push))
		}
	}
}

// touches reports whether a level line, reaching out from x, meets a body.
func (f *frame) touches(body *fighter, x, y, radius fixed) bool {
	return f.distance(x, body.x) <= radius+halfWidth && y >= body.y && y <= f.add(body.y, body.height())
}

func (f *frame) hit(victim *fighter, m *move, push fixed) {
	if f.match.pause > 0 {
		return
	}
	damage := m.damage / guardDivisor
	victim.vx = push / 2
	if victim.action != guard {
		f.match.random = f.match.random*randomMultiplier + randomIncrement
		damage = m.damage + int32(f.match.random>>16%damageSpread)
		victim.action, victim.stun, victim.vx, victim.vy = stand, m.stun, push, m.lift
		f.count(&victim.combo, 1)
	}
	f.count(&victim.health, -damage)
	victim.health = max(victim.health, 0)
	f.charge(victim, damage/guardDivisor)
}

func (f *frame) throw(player int) {
	me, m := &f.fighters[player], &moves[fireball]
	for i := range shotsEach {
		if s := &f.shots[player*shotsEach+i]; s.life <= 0 {
			*s = shot{x: f.add(me.x, me.forward(m.reach)), y: f.add(me.y, m.level), vx: me.forward(shotSpeed), life: shotLife}
			return
		}
	}
}

func (f *frame) flyShots() {
	for i := range f.shots {
		s := &f.shots[i]
		if s.life <= 0 {
			continue
		}
		s.life--
		s.x = f.add(s.x, s.vx)
		if foe := &f.fighters[1-i/shotsEach]; f.touches(foe, s.x, s.y, 0) {
			push := moves[fireball].push
			f.hit(foe, &moves[fireball], min(max(s.vx, -push), push))
			s.life = 0
		}
	}
}

func (f *frame) referee() {
	m := &f.match
	if m.pause > 0 {
		if m.pause--; m.pause == 0 {
			f.count(&m.round, 1)
			f.startRound()
		}
		return
	}
	f.count(&m.clock, -1)
	first, second := &f.fighters[0], &f.fighters[1]
	if m.clock > 0 && first.health > 0 && second.health > 0 {
		return
	}
	m.pause = pauseFrames
	switch {
	case first.health > second.health:
		f.count(&first.wins, 1)
	case second.health > first.health:
		f.count(&second.wins, 1)
	}
}
