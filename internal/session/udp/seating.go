package udp

import (
	"encoding/hex"
	"net/netip"
	"strconv"
	"strings"

	"github.com/snesbench/snesbench/pkg/rollback"
)

// The terms by which guests are seated. Only noSeatTerm occurs in a plain match.
const (
	wishTerm      = ownPrefix + "wish"
	seatTerm      = ownPrefix + "seat"
	arrivalTerm   = ownPrefix + "arrival"
	revisionTerm  = ownPrefix + "revision"
	matchTerm     = ownPrefix + "match"
	addressesTerm = ownPrefix + "addresses"
	noSeatTerm    = "seat"
)

// A wish is one of these, or a player's number.
const (
	wishToPlay  = "play"
	wishToWatch = "watch"
)

// Why a guest gets no seat.
const (
	inProgress     = "match in progress"
	full           = "full"
	seatTaken      = "that seat is taken"
	keyOnlyWatches = "a spectator's key"
)

var noSeatRemedies = map[string]string{
	inProgress:     "match in progress: a match of two takes a player back only if both sides gave --drop-after",
	full:           "the match is full",
	seatTaken:      "that seat is taken: leave out --player to take any that is free",
	keyOnlyWatches: "this is a spectator's key: add --spectate, or ask for the players' key",
}

// seating is what an acceptance says, where a match is not plain.
type seating struct {
	seat, arrival, revision int
	match                   nonce
	// addresses are those of the players after the host.
	addresses []netip.AddrPort
	choices   []choices
}

// writeTo leaves out any list of choices for which there is no room. They serve only the log.
func (s *seating) writeTo(g *greeting) {
	var addresses []string
	for _, address := range s.addresses {
		// A zone names one of this machine's interfaces.
		addresses = append(addresses, netip.AddrPortFrom(address.Addr().WithZone(""), address.Port()).String())
	}
	g.set(seatTerm, strconv.Itoa(s.seat))
	g.set(arrivalTerm, strconv.Itoa(s.arrival))
	g.set(revisionTerm, strconv.Itoa(s.revision))
	g.set(matchTerm, hex.EncodeToString(s.match[:]))
	g.set(addressesTerm, strings.Join(addresses, " "))
	for kind, name := range choiceTerms {
		var lines []string
		for _, player := range s.choices {
			lines = append(lines, player[kind])
		}
		if g.set(name, strings.Join(lines, "\n")); len(g.encode()) > maxContent {
			g.terms = g.terms[:len(g.terms)-1]
		}
	}
}

// readSeating accepts only one that fits the settings.
func readSeating(g *greeting, settings rollback.SessionSettings) (s seating, ok bool) {
	s = seating{seat: g.number(seatTerm), arrival: g.number(arrivalTerm), revision: g.number(revisionTerm), choices: make([]choices, settings.Players)}
	match, err := hex.DecodeString(g.term(matchTerm))
	ok = err == nil && len(match) == len(s.match)
	copy(s.match[:], match)
	for text := range strings.FieldsSeq(g.term(addressesTerm)) {
		address, err := netip.ParseAddrPort(text)
		s.addresses, ok = append(s.addresses, address), ok && err == nil && unicast(address.Addr())
	}
	for kind, name := range choiceTerms {
		if lines := strings.Split(g.term(name), "\n"); len(lines) == settings.Players {
			for i, line := range lines {
				s.choices[i][kind] = Printable(line)
			}
		}
	}
	addresses := settings.Players - 1
	if s.seat > settings.Players {
		addresses = 0
	}
	return s, ok && len(s.addresses) == addresses && s.revision > 0 && s.arrival <= maxArrivals &&
		s.seat > rollback.Host && s.seat <= settings.Players+settings.Spectators
}

func unicast(address netip.Addr) bool { return !address.IsUnspecified() && !address.IsMulticast() }
