package arena

import (
	"math"
	"math/bits"

	"github.com/snesbench/snesbench/internal/pad"
)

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

func powerOn(players int) state {
	s := state{players: players}
	s.startRound()
	return s
}

// startRound stands the fighters in pairs that face each other.
func (s *state) startRound() {
	s.match.clock, s.match.pause = roundFrames, 0
	clear(s.flying())
	for i := range s.players {
		x := stageWidth * fixed(2*i+1) / fixed(2*s.players)
		if s.players == pad.MinPlayers {
			x = [...]fixed{startOffset, stageWidth - startOffset}[i]
		}
		f := &s.fighters[i]
		*f = fighter{x: x, heading: int32(i % 2), health: fullHealth, meter: f.meter, wins: f.wins, held: f.held}
	}
}

func (s *state) remember(input uint32) { s.match.history = (s.match.history^input)*historyPrime + 1 }

// takeAxes takes the words of a wide input that follow the pad. The high byte of
// the first is a stick's tilt to the right, which sets a free fighter's pace.
func (s *state) takeAxes(player int, words []uint16) {
	for _, word := range words {
		s.remember(uint32(word))
	}
	me := &s.fighters[player]
	if len(words) == 0 || me.action != stand || me.y > 0 || me.stun > 0 || me.health <= 0 {
		return
	}
	if tilt := fixed(int8(words[0] >> 8)); tilt != 0 {
		me.vx = walkSpeed * tilt / math.MaxInt8
	}
}

// step runs one frame.
func (s *state) step(inputs *pad.Row) error {
	f := frame{state: s}
	f.count(&s.match.frame, 1)
	s.remember(uint32(inputs[0])<<16 | uint32(inputs[1]))
	for player := pad.MinPlayers; player < s.players; player++ {
		s.remember(uint32(inputs[player]))
	}
	switch {
	case inputs[0]&pad.Power != 0:
		*s = state{match: match{frame: s.match.frame, history: s.match.history}, players: s.players}
		s.startRound()
	case inputs[0]&pad.Reset != 0:
		s.startRound()
	}
	var attacking, shooting bool
	for player := range s.players {
		me := &s.fighters[player]
		f.control(me, player, uint32(inputs[player]))
		if me.y|me.vx|me.vy != 0 || me.x != onStage(me.x) {
			f.travel(me)
		}
		attacking = attacking || me.action > guard && me.landed == 0
		shooting = shooting || s.shooting(player)
	}
	f.separate()
	if attacking {
		f.exchangeBlows()
	}
	if shooting {
		f.flyShots()
	}
	f.referee()
	if f.overflowed {
		return ErrOverflow
	}
	return nil
}

func (f *frame) control(me *fighter, player int, word uint32) {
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
		if pressed == 0 || !f.beginMove(me, pressed) {
			me.takeStance(word)
		}
	}
}

func (f *frame) beginMove(me *fighter, pressed uint32) bool {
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

// gone reports whether a fighter is out of a round that others fight on.
func (s *state) gone(f *fighter) bool { return s.players > pad.MinPlayers && f.health <= 0 }

// separate turns free fighters to face the nearest foe, and keeps bodies apart.
func (f *frame) separate() {
	if f.players == pad.MinPlayers {
		left, right := leftAndRight(&f.fighters[0], &f.fighters[1])
		left.turn(0)
		right.turn(1)
		f.pushApart(left, right)
		return
	}
	nearest := [pad.MaxPlayers]fixed{}
	face := func(player int, heading int32, gap fixed) {
		if closeness := stageWidth - gap; closeness > nearest[player] {
			nearest[player] = closeness
			f.fighters[player].turn(heading)
		}
	}
	for i := range f.players {
		for j := i + 1; j < f.players && !f.gone(&f.fighters[i]); j++ {
			if f.gone(&f.fighters[j]) {
				continue
			}
			left, right := i, j
			if f.fighters[left].x > f.fighters[right].x {
				left, right = right, left
			}
			gap := f.fighters[right].x - f.fighters[left].x
			face(left, 0, gap)
			face(right, 1, gap)
			f.pushApart(&f.fighters[left], &f.fighters[right])
		}
	}
}

func leftAndRight(a, b *fighter) (left, right *fighter) {
	if a.x > b.x {
		return b, a
	}
	return a, b
}

func (f *fighter) turn(heading int32) {
	if f.move().length == 0 {
		f.heading = heading
	}
}

func (f *frame) pushApart(left, right *fighter) {
	overlap := 2*halfWidth - (right.x - left.x)
	if overlap > 0 && f.distance(left.y, right.y) < crouchHeight {
		left.x, right.x = onStage(left.x-overlap/2), onStage(right.x+overlap/2)
	}
}

// exchangeBlows finds every fighter's hits before it applies any, so that no
// player wins a tie.
func (f *frame) exchangeBlows() {
	var struck [pad.MaxPlayers]foes
	var actions [pad.MaxPlayers]uint8
	fighters := f.playing()
	for i := range fighters {
		if me := &fighters[i]; me.landed == 0 && me.striking() {
			m := me.move()
			if struck[i] = f.reached(i, me.x+me.forward(m.reach/2), f.add(me.y, m.level), m.reach/2); struck[i] != 0 {
				actions[i], me.landed = uint8(me.action), 1
			}
		}
	}
	if struck == [pad.MaxPlayers]foes{} {
		return
	}
	for i := range f.playing() {
		m := &moves[actions[i]]
		f.hitAll(struck[i], m, f.fighters[i].forward(m.push))
	}
}

// foes has a bit for each of some fighters.
type foes uint8

// reached finds a player's foes that touch a level line.
func (f *frame) reached(player int, x, y, radius fixed) (found foes) {
	fighters := f.playing()
	for i := range fighters {
		if foe := &fighters[i]; i != player && !f.gone(foe) && f.touches(foe, x, y, radius) {
			found |= 1 << i
		}
	}
	return found
}

func (f *frame) hitAll(victims foes, m *move, push fixed) {
	for ; victims != 0; victims &= victims - 1 {
		f.hit(&f.fighters[bits.TrailingZeros8(uint8(victims))], m, push)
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

// shooting reports whether a player has a shot in the air.
func (s *state) shooting(player int) bool {
	return s.shots[player*shotsEach].life > 0 || s.shots[player*shotsEach+1].life > 0
}

func (f *frame) flyShots() {
	shots := f.flying()
	for i := range shots {
		s := &shots[i]
		if s.life <= 0 {
			continue
		}
		s.life--
		s.x = f.add(s.x, s.vx)
		if struck := f.reached(i/shotsEach, s.x, s.y, 0); struck != 0 {
			push := moves[fireball].push
			f.hitAll(struck, &moves[fireball], min(max(s.vx, -push), push))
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
	if m.clock > 0 && f.contested() {
		return
	}
	m.pause = pauseFrames
	if winner := f.healthiest(); winner != nil {
		f.count(&winner.wins, 1)
	}
}

// contested reports whether at least two fighters still stand.
func (s *state) contested() bool {
	standing := false
	for i := range s.playing() {
		if s.fighters[i].health > 0 {
			if standing {
				return true
			}
			standing = true
		}
	}
	return false
}

// healthiest is nil in a tie.
func (s *state) healthiest() *fighter {
	best, tied := &s.fighters[0], false
	for i := 1; i < s.players; i++ {
		if f := &s.fighters[i]; f.health >= best.health {
			best, tied = f, f.health == best.health
		}
	}
	if tied {
		return nil
	}
	return best
}
